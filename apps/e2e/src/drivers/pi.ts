import type { Driver } from "../driver.js";

/** Pi never asks by itself: approvals and questions come from extensions such as this one. */
const DIALOGS_EXTENSION = `export default (pi) => {
  pi.on("tool_call", async (event, ctx) => {
    if (event.toolName !== "bash" || ctx.mode !== "tui") return;
    const allowed = await ctx.ui.confirm("Allow this command?", event.input.command);
    if (!allowed) return { block: true, reason: "Denied" };
  });
  pi.registerTool({
    name: "ask",
    label: "Ask",
    description: "Asks the user which database to use",
    parameters: { type: "object", properties: {} },
    async execute(_id, _input, _signal, _onUpdate, ctx) {
      const text = await ctx.ui.select("Which database?", ["SQLite", "Postgres"]);
      return { content: [{ type: "text", text }], details: {} };
    },
  });
};
`;

/** The provider list, which OMP shares. */
export function mockProviders(modelUrl: string): object {
  const mock = { baseUrl: `${modelUrl}/v1`, api: "openai-completions", apiKey: "dummy" };
  return { providers: { mock: { ...mock, models: [{ id: "mock-1" }] } } };
}

export const pi: Driver = {
  id: "pi",
  displayName: "Pi",
  package: { name: "@earendil-works/pi-coding-agent", version: "1.10.0" },
  command: ["pi"],
  setup: ({ modelUrl }) => ({
    files: {
      ".pi/agent/models.json": mockProviders(modelUrl),
      ".pi/agent/settings.json": {
        defaultProvider: "mock",
        defaultModel: "mock-1",
        extensions: ["~/dialogs.ts"],
      },
      "dialogs.ts": DIALOGS_EXTENSION,
    },
    env: { PI_OFFLINE: "1" },
  }),
  tools: {
    shell: (command) => ({ name: "bash", input: { command } }),
    question: { name: "ask", input: {} },
    nestedRun: (prompt) => `pi -p ${prompt}`,
  },
  readable: true,
  records: { directory: ".pi/agent/sessions", transcripts: /^[^/]+\/[^/]+_([\da-f-]{36})\.jsonl$/ },
  controls: {
    ready: /%.*mock-1/,
    approval: {
      shows: /Allow this command/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-goes-on",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    menu: { command: "/fork", shows: /Fork from Message/ },
    interrupt: ["esc"],
    newConversation: "/new",
  },
};
