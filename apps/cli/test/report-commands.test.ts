import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Sandbox, which } from "./harness.js";

const SILENT = { code: 0, stdout: "", stderr: "" };
const BOT = { source: "custom:docs", agent: "docs-bot" };
const AS_BOT = "--source custom:docs --agent docs-bot";

let box: Sandbox;
beforeAll(async () => {
  box = new Sandbox();
  await box.start();
  // Holds the focus, so that the panes of the tests are unseen.
  await box.client.request("workspace.create", { focus: true });
});
afterAll(() => box.dispose());

const report = (pane_id, state) =>
  box.client.request("pane.report_agent", { pane_id, ...BOT, state });

describe("the specification's commands", () => {
  it("report a custom agent, list it and read its pane", async () => {
    expect(await box.run(`pane report-agent w1:p1 ${AS_BOT} --state working`)).toEqual(SILENT);
    expect(JSON.parse((await box.run("agent list")).stdout)).toMatchObject({
      id: "cli:agent:list",
      result: { type: "agent_list", agents: [{ agent: "docs-bot", agent_status: "working" }] },
    });
    expect((await box.run("pane read w1:p1 --source recent --lines 50")).code).toBe(0);
  });

  it("report metadata from inside a pane, and clear it", async () => {
    box.program(
      "claude",
      `nagi pane report-metadata "$NAGI_PANE_ID" \\
        --source user:claude-title \\
        --agent claude \\
        --title "Refactor auth middleware" \\
        --display-agent "Claude: auth" \\
        --token summary="refactor auth" \\
        --state-label working="refactoring auth" \\
        --ttl-ms 3600000
      read _`,
    );
    const pane = await box.openPane();
    await box.type(pane, "claude");
    await expect
      .poll(() => box.pane(pane))
      .toMatchObject({
        agent: "claude",
        title: "Refactor auth middleware",
        display_agent: "Claude: auth",
        tokens: { summary: "refactor auth" },
        state_labels: { working: "refactoring auth" },
      });

    const clear = "--clear-title --clear-display-agent --clear-state-labels --clear-token summary";
    const line = `pane report-metadata ${pane} --source user:claude-title ${clear}`;
    expect(await box.run(line)).toEqual(SILENT);
    const cleared = await box.pane(pane);
    for (const field of ["title", "display_agent", "tokens", "state_labels"]) {
      expect(cleared).not.toHaveProperty(field);
    }
  });
});

describe("reports", () => {
  it("are ordered by every digit of --seq, with a warning for a stale one", async () => {
    const pane = await box.openPane();
    const run = (state, seq) =>
      box.run(`pane report-agent ${pane} ${AS_BOT} --state ${state} --message why --seq ${seq}`);
    expect(await run("working", "1798200000000000001")).toEqual(SILENT);
    expect(await run("blocked", "1798200000000000002")).toEqual(SILENT);
    expect(await run("idle", "1798200000000000002")).toEqual({
      ...SILENT,
      stderr: expect.stringMatching(/^The report was ignored: .*seq/),
    });
    expect(await box.pane(pane)).toMatchObject({ agent_status: "blocked", message: "why" });
  });

  it.each([`release-agent P ${AS_BOT}`, "clear-agent-authority P"])(
    "end at pane %s",
    async (line) => {
      const pane = await box.openPane();
      await report(pane, "working");
      expect(await box.run(`pane ${line.replace("P", pane)}`)).toEqual(SILENT);
      expect((await box.pane(pane)).agent_status).toBe("unknown");
    },
  );

  it("store an official session", async () => {
    const pane = await box.openPane();
    const session = "--agent-session-id s-1 --session-start-source startup";
    const line = `pane report-agent-session ${pane} --source nagi:codex --agent codex ${session}`;
    expect(await box.run(line)).toEqual(SILENT);
    expect((await box.pane(pane)).agent_session).toEqual({
      source: "nagi:codex",
      agent: "codex",
      kind: "id",
      value: "s-1",
    });
  });
});

describe("wait agent-status", () => {
  it("returns at once for a status that holds, even with no time to wait", async () => {
    const pane = await box.openPane();
    await report(pane, "blocked");
    const { stdout } = await box.run(`wait agent-status ${pane} --status blocked --timeout 0`);
    expect(JSON.parse(stdout)).toMatchObject({
      event: "pane.agent_status_changed",
      data: { pane_id: pane, agent: "docs-bot", agent_status: "blocked" },
    });
  });

  it("wakes on any of several statuses, and tells done from idle", async () => {
    const pane = await box.openPane();
    await report(pane, "working");
    const waiting = box.run(`wait agent-status ${pane} --status done --status blocked`);
    const timedOut = { code: 1, stdout: "", stderr: "timed out waiting for agent status change\n" };
    expect(await box.run(`wait agent-status ${pane} --status done --timeout 30`)).toEqual(timedOut);
    await report(pane, "idle");
    expect(JSON.parse((await waiting).stdout).data.agent_status).toBe("done");
    expect(await box.run(`wait agent-status ${pane} --status idle --timeout 0`)).toEqual(timedOut);
  });

  it("fails when the pane closes", async () => {
    const pane = await box.openPane();
    const waiting = box.run(`wait agent-status ${pane} --status idle`);
    await box.run(`wait agent-status ${pane} --status idle --timeout 30`);
    await box.client.request("pane.close", { pane_id: pane });
    expect(await waiting).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("pane_not_found"),
    });
  });
});

const PYTHON = which("python3");

describe.skipIf(!PYTHON)("a hook of the original Nagi", () => {
  const hook = fileURLToPath(new URL("fixtures/original-hook.sh", import.meta.url));

  /** Runs a stand-in agent that fires the hook for each line typed: action, payload and seq. */
  async function agentPane(agent) {
    box.program("python3", `PATH='${process.env.PATH}' exec '${PYTHON}' "$@"`);
    box.program(
      agent,
      `echo ready; while read -r action payload seq; do
        echo "$payload" | FIXED_SEQ=$seq sh '${hook}' ${agent} "$action" && echo "sent $action"
      done`,
    );
    const pane = await box.openPane();
    await box.type(pane, agent);
    await expect.poll(() => box.pane(pane)).toMatchObject({ agent });
    return pane;
  }

  it("gives its session, and the new one after a clear", async () => {
    const pane = await agentPane("claude");
    for (const [id, source] of Object.entries({ first: "startup", second: "clear" })) {
      await box.type(pane, `session {"session_id":"${id}","source":"${source}"}`);
      await expect.poll(() => box.pane(pane)).toMatchObject({ agent_session: { value: id } });
    }
  });

  it("authors state, in the order of nanoseconds that a double cannot tell apart", async () => {
    const pane = await agentPane("kimi");
    await box.type(pane, 'working {"session_id":"k"} 1798200000000000001');
    await box.type(pane, 'blocked {"session_id":"k"} 1798200000000000003');
    await box.type(pane, 'idle {"session_id":"k"} 1798200000000000002');
    await expect.poll(() => box.text(pane)).toContain("sent idle");
    expect(await box.pane(pane)).toMatchObject({
      agent_status: "blocked",
      agent_session: { value: "k" },
    });
  });
});
