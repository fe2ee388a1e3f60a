import { describeAdapter, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import pi from "../src/index.js";

describeAdapter(pi, {
  file: ".pi/agent/extensions/nagi-agent-state.ts",
  resume: ["pi", "--session", "abc-123"],
  overrides: { PI_CODING_AGENT_DIR: "moved/extensions/nagi-agent-state.ts" },
  userFiles: { ".pi/agent/extensions/mine.ts": "export default () => {};\n" },
});

it("refuses a missing extensions folder, and names the way out", async () => {
  await expect(pi.install(scratchHome({ ".pi/agent/": "" }))).rejects.toMatchObject({
    message: expect.stringContaining(".pi/agent/extensions"),
    fix: expect.stringContaining("createDir: true"),
  });
});

it("resumes by path where one is known", () => {
  expect(pi.resumeCommand({ id: "a", path: "/s/a.jsonl" })).toEqual([
    "pi",
    "--session",
    "/s/a.jsonl",
  ]);
});

it.each([
  ["-extensions/nagi-agent-state.ts", ["error"]],
  ["!nagi-agent-state.ts", ["error"]],
  ["-extensions/other.ts", ["ok"]],
])("judges %s in the settings as %s", async (entry, levels) => {
  const home = scratchHome({ ".pi/agent/settings.json": JSON.stringify({ extensions: [entry] }) });
  await pi.install({ ...home, createDir: true });
  const findings = (await pi.diagnose(home)).filter(({ check }) => check === "enabled");
  expect(findings.map(({ level }) => level)).toEqual(levels);
});
