import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { identifyAgent } from "../src/process/identify-agent.js";
import { ProcessInspector } from "../src/process/inspector.js";
import { psSource } from "../src/process/ps-source.js";
import { inspector as nativeInspector, parentsOf, startEngine } from "./engine-harness.js";
import { linuxTools } from "./linux-tools.js";

const adapters = [
  {
    id: "fox",
    aliases: ["fox-code"],
    process: { executables: ["fox"], names: ["fox-cli"], inlineScripts: ["fox_boot"] },
  },
  {
    id: "owl",
    aliases: [],
    process: { executables: ["owl-agent"], scriptPaths: ["@birds/owl/dist/"] },
  },
];

/** A group in which each process is the child of the one before. */
const chain = (...processes) =>
  processes.map((each, index) => {
    const { command, ...facts } = typeof each === "string" ? { command: each } : each;
    return {
      pid: index + 1,
      parentPid: index,
      pgid: 1,
      comm: "",
      argv: command.split(" "),
      ...facts,
    };
  });

test.runIf(process.platform === "linux")(
  "takes no process that has ended for a confined one",
  () => {
    const { linux } = new ProcessInspector().source;
    expect([process.pid, spawnSync("true").pid].map(linux.isConfined)).toEqual([false, false]);
  },
);

describe("naming the agent", () => {
  test.each([
    ["fox --model m", "fox", ["--model", "m"]],
    ["/opt/bin/fox.exe", "fox", []],
    ["/cache/.fox -c", "fox", ["-c"]],
    ["node --require hook.js --no-warnings /bin/fox -p x", "fox", ["-p", "x"]],
    ["node /lib/node_modules/pkg/fox-cli.js", "fox", []],
    ["bun run /x/@birds/owl/dist/cli.js -r", "owl", ["-r"]],
    ["/venv/bin/python3.12 -X utf8 /venv/bin/fox chat", "fox", ["chat"]],
    ["Python -m fox", "fox", []],
    ["bash -eo pipefail /bin/owl-agent", "owl", []],
    [{ command: "/bin/agent x", realPaths: ["/v1/owl-agent"] }, "owl", ["x"]],
    [
      { command: "", argv: ["python3", "-I", "-c", "import fox_boot", "-p", "w"] },
      "fox",
      ["-p", "w"],
    ],
    [{ command: "fox-cli", executable: "/usr/bin/node" }, "fox", undefined],
  ])("%j is %s", (process, agent, args) => {
    expect(identifyAgent(chain(process), adapters)).toEqual({ agent, pid: 1, pids: [1], args });
  });

  test.each([
    { command: "", comm: "fox", executable: "/usr/bin/env" },
    { command: "", comm: "bash", executable: "/bin/fox" },
    { command: "/usr/bin/env node /bin/fox --model m", comm: "fox" },
    "vim fox",
    "less /x/@birds/owl/dist/cli.js",
    "node server.js fox",
    "node -e fox",
    "node fox.js",
    "python3 fox.py",
    "python3 -c fox",
    "python3 -c pass fox_boot",
    "sh -c fox_boot",
    "sh -lc fox",
    "/bin/agent",
    "firefox",
  ])("%s is no agent", (command) => {
    expect(identifyAgent(chain(command), adapters)).toBeUndefined();
  });

  test.each([
    ["a launcher and its native child", ["node /bin/fox", "/pkg/fox --inner"], [1, 2]],
    ["a script that restarts itself", ["node /bin/fox -c", "node --big /bin/fox -c"], [1, 2]],
    ["npx", ["npm exec fox", "sh -c fox", "node /bin/fox"], [3]],
    ["a shell wrapper", ["sh /bin/fox", "npm exec x", "/pkg/fox", "fox -p"], [1, 3]],
    ["a copy run as a tool", ["fox", "fox -p hello"], [1]],
    ["a copy run by a script's tool", ["node /bin/fox", "bash -c x", "node /bin/fox"], [1]],
    ["another agent run as a tool", ["node /bin/fox", "owl-agent"], [1]],
  ])("finds the agent's own processes with %s", (_, commands, pids) => {
    expect(identifyAgent(chain(...commands), adapters)).toMatchObject({
      agent: "fox",
      pid: pids[0],
      pids,
    });
  });

  test("NAGI_AGENT names a wrapper and beats a name, unless it is unknown", () => {
    const named = (command, agentOverride) =>
      identifyAgent(chain({ command, agentOverride }), adapters)?.agent;
    expect(named("docker run x", "Fox-Code")).toBe("fox");
    expect(named("owl-agent", "fox")).toBe("fox");
    expect(named("owl-agent", "wolf")).toBe("owl");
  });
});

const inspectors = { native: nativeInspector };
if (process.platform === "linux") inspectors.ps = new ProcessInspector(psSource(linuxTools));

describe.each(Object.entries(inspectors))("inspecting a pane (%s)", (_, inspector) => {
  test("follows a linked script from its start, through Ctrl-Z, to its end", async () => {
    const { engine, home, spawn, shows } = await startEngine("embedded");
    mkdirSync(join(home, "bin"));
    writeFileSync(join(home, "owl-agent"), "#!/bin/sh\necho started\ncat\n", { mode: 0o755 });
    symlinkSync("../owl-agent", join(home, "bin/agent"));
    const pane = await spawn();
    const agent = async () =>
      identifyAgent((await inspector.foreground(pane.pid))?.processes ?? [], adapters);
    await shows(pane, "ready>");
    expect(await agent()).toBeUndefined();

    await engine.terminal(pane.paneId).sendText(`OWL_HOME='/a b' ${home}/bin/agent --fast\r`);
    await shows(pane, "started");
    const { pid, ...found } = await agent();
    expect(found).toMatchObject({ agent: "owl", args: ["--fast"] });
    expect(await inspector.environment(pid, ["OWL_HOME", "UNSET"])).toEqual({ OWL_HOME: "/a b" });
    expect(await inspector.inForeground(pane.pid, pid)).toBe(true);
    const [shell, , server] = await parentsOf(pid, inspector);
    expect([shell, server]).toEqual([pane.pid, process.pid]);
    expect(await inspector.terminalProcesses([pane.pid])).toEqual(
      expect.arrayContaining([pane.pid, pid]),
    );

    await engine.terminal(pane.paneId).type({ keys: ["ctrl+z"] });
    await expect.poll(agent).toBeUndefined();
    expect(await inspector.state(pid)).toBe("stopped");
    expect(await inspector.inForeground(pane.pid, pid)).toBe(false);

    await engine.close(pane.paneId);
    expect(await inspector.state(pid)).toBe("gone");
    expect(await inspector.foreground(pane.pid)).toBeUndefined();
  });

  test("reads NAGI_AGENT from the foreground process", async () => {
    const { spawn } = await startEngine("embedded");
    const pane = await spawn({ argv: ["env", "NAGI_AGENT=fox", "cat"], thenShell: true });
    await expect
      .poll(async () =>
        identifyAgent((await inspector.foreground(pane.pid))?.processes ?? [], adapters),
      )
      .toMatchObject({ agent: "fox" });
  });
});
