import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { identifyAgent } from "../src/process/identify-agent.js";
import { ProcessInspector } from "../src/process/inspector.js";
import { psSource } from "../src/process/ps-source.js";
import { runTool } from "../src/process/system-tools.js";
import { scratchDirectory } from "./engine-harness.js";

/** Constructed from the column widths in the source of Apple's `ps`, and not captured. */
const LISTING = String.raw`
    1     0     1    0 ??       Ss   /sbin/launchd
 4000     1  4000    0 ??       Ss   nagi-terminals
 4100  4000  4100 4242 ttys004  Ss   /bin/sh -c \012nagi_say() { ...
 4242  4100  4242 4242 ttys004  S+   COMMAND
51234 51200 51234 51234 ttys012  R+   pi
 4300  4242  4242 4242 ttys004  Z+   <defunct>
 4301  4242  4242 4242 ttys004  ?E+  (node)
`;

const adapters = [
  { id: "fox", aliases: [], process: { executables: ["fox"], scriptPaths: ["@den/fox/"] } },
  {
    id: "owl",
    aliases: [],
    process: { executables: ["owl"], inlineScripts: ["owl_boot"] },
    restore: { noBarePrompt: true },
  },
  { id: "bat", aliases: [], process: { executables: ["bat"], inlineScripts: ["bat_boot"] } },
];

/** A Mac on which process 4242 runs `command`. A test may change what it shows. */
function mac(command, shown = {}) {
  const system = {
    command,
    environment: "",
    started: "Mon Oct  5 09:03:01 2026",
    cwd: "/",
    ...shown,
  };
  const runs = [];
  const tools = {
    exists: (pid) => pid < 100_000,
    async ps(args) {
      runs.push(args.join(" ").replace(`${process.pid},`, ""));
      if (!args.includes("-E")) return LISTING.replace("COMMAND", () => system.command);
      return ` 4242 ${system.started}     ${system.command}${system.environment}\n`;
    },
    async lsof(args) {
      runs.push(args.join(" "));
      return `p4100\nfcwd\nn/private/tmp/project\np4242\nfcwd\nn${system.cwd}\n`;
    },
  };
  const inspector = new ProcessInspector(psSource(tools));
  const agent = async () => identifyAgent((await inspector.foreground(4100)).processes, adapters);
  return { system, tools, runs, inspector, agent };
}

test("reads a listing, in which a zombie and a process on its way out are gone", async () => {
  const { inspector } = mac("fox --model opus fix  the bug");
  expect(await inspector.foreground(4100)).toMatchObject({
    pgid: 4242,
    busy: false,
    processes: [{ argv: ["fox", "--model", "opus", "fix", "", "the", "bug"], terminal: "ttys004" }],
  });
  expect(await inspector.foreground(51234)).toMatchObject({ pgid: 51234, busy: true });
  expect(await inspector.foreground(4000)).toBeUndefined();
  expect(
    (await inspector.withAncestors(4242)).map(({ parentPid }) => parentPid).filter(Boolean),
  ).toEqual([4100, 4000, 1]);
  expect(await inspector.terminalProcesses([4100])).toEqual([4100, 4242]);
  expect([await inspector.state(4300), await inspector.state(4301)]).toEqual(["gone", "gone"]);
});

test.each([
  ["DIR/bin/fox -p a b", ["-p", "a", "b"]],
  ["DIR/bin/node DIR/@den/fox/cli.js -p", ["-p"]],
  ["node --require DIR/hook.js --import=DIR/hook.js DIR/bin/fox -p", ["-p"]],
  ["./Application Support/my  tools/bin/fox -p", ["-p"]],
  ["/bin/sh DIR/bin/fox", []],
  ["DIR/bin/node DIR/hook.js DIR/bin/fox", "no agent"],
  ["/bin/cat DIR/bin/fox", "no agent"],
])("under a path with spaces, %s gives %j", async (line, expected) => {
  const cwd = scratchDirectory();
  const folder = join(cwd, "Application Support/my  tools");
  mkdirSync(join(cwd, "Application"));
  for (const file of ["bin/fox", "bin/node", "@den/fox/cli.js", "hook.js"]) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), "");
  }
  const found = await mac(line.replaceAll("DIR", folder), { cwd }).agent();
  expect(found ? found.args : "no agent").toEqual(expected);
});

test.each([
  ["(fox)", "fox", undefined],
  ["fox   ", "fox", undefined],
  [
    String.raw`python3 -I -c import sys\012import owl_boot\012sys.exit(-1)\012 -p work`,
    "owl",
    ["-p", "work"],
  ],
  ["python3 -I -c import owl_boot; run() chat --yolo -q f(x)", "owl", ["--yolo", "-q", "f(x)"]],
  ["python3 -I -c import owl_boot; run()", "owl", []],
  ["python3 -I -c import bat_boot; run() never use --yolo", "bat", undefined],
])("%s is %s with the arguments %j", async (command, agent, args) => {
  expect(await mac(command).agent()).toEqual({ agent, pid: 4242, pids: [4242], args });
});

test("undoes the escapes of lsof, and asks it about several processes at once", async () => {
  const { inspector, runs } = mac("fox", { cwd: String.raw`/Users/user/caf\xc3\xa9 a\\x41\tb` });
  expect(await Promise.all([4100, 4242, 7].map(inspector.source.cwd))).toEqual([
    "/private/tmp/project",
    "/Users/user/café a\\x41\tb",
    undefined,
  ]);
  expect(runs).toEqual(["-a -p 4100,4242,7 -d cwd -Fn"]);
});

test("asks only about the given processes whether they are in the foreground", async () => {
  const { inspector, runs } = mac("fox");
  const asked = [inspector.inForeground(4100, 4242), inspector.inForeground(51234, 100_001)];
  expect(await Promise.all(asked)).toEqual([true, false]);
  expect(runs).toEqual(["-ww -x -p 4100,4242,51234 -o pid=,ppid=,pgid=,tpgid=,tty=,stat=,args="]);
});

test("reads an environment once, and keeps it when its process renames itself", async () => {
  const { system, inspector, runs, agent } = mac("fox FOX_HOME=/typed", {
    environment: " FOX_HOME=/a b OTHER=1",
  });
  const home = async () => {
    await agent();
    return (await inspector.environment(4242, ["FOX_HOME"])).FOX_HOME;
  };
  expect([await home(), await home()]).toEqual(["/a b", "/a b"]);
  expect(runs.filter((run) => run.includes("-E"))).toEqual([
    "-ww -x -p 4242 -E -o pid=,lstart=,args=",
  ]);

  Object.assign(system, { command: "fox ", environment: "" });
  expect(await home()).toBe("/a b");
  Object.assign(system, { command: "fox  ", started: "Mon Oct  5 11:00:00 2026" });
  expect(await home()).toBeUndefined();
  expect(await inspector.source.startTime(4242)).toBe(system.started);
});

test("takes a ps that prints nothing for a fault, and not for the end of every process", async () => {
  const { tools, inspector } = mac("fox");
  const { ps } = tools;
  tools.ps = async () => "";
  await expect(inspector.state(4242)).rejects.toThrow("ps printed nothing");
  tools.ps = ps;
  expect(await inspector.state(4242)).toBe("running");
});

test("gives up on a program that hangs or is missing", async () => {
  await expect(runTool("/bin/sleep", ["600"], {}, 50)).rejects.toThrow(/sleep did not answer/);
  await expect(runTool("/no/ps", [], {})).rejects.toThrow("/no/ps failed (ENOENT)");
  expect(await runTool("/bin/sh", ["-c", "echo some; exit 1"], {})).toBe("some\n");
});
