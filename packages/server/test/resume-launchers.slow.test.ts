import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isHarmless } from "../src/conversations/launchers.js";
import {
  ENGINES,
  findOnPath,
  HAS_TMUX,
  held,
  refusal,
  resumed,
  runningHost,
  standInAdapter,
  startWithSession,
} from "./server-harness.js";

const JAIL = `[profiles.safe]
agent = "drawn"
command = ["jail", "--net", "drawn", "--model", "m"]
env = { PROFILE_DIR = "~/work" }
`;

/** `jail` stays as the agent's parent, `cell` replaces itself with it, and `router` names it itself. */
async function hostWithLaunchers(engine) {
  const host = await runningHost(engine);
  host.program("jail", 'export JAILED=$1; shift; "$@"; exit');
  host.program("cell", 'export JAILED=cell; exec "$@"');
  host.program("router", 'shift; MODEL_KEY=routed drawn --settings "{}" "$@"; exit');
  return host;
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("holds an agent that ran behind a launcher, and shows both ways on", async () => {
    const host = await hostWithLaunchers(engine);
    const paneId = await startWithSession(
      host,
      "MODEL_URL=http://gw jail --net drawn --yolo --deny a b",
    );
    expect((await host.pane(paneId)).resumable).toBe(false);
    expect((await host.call("agent.explain", { target: paneId })).explain.warnings).toEqual([
      "A restart would not resume it: it ran behind jail, which no profile covers.",
    ]);
    const text = await held(host, paneId);
    expect(text).toContain("it ran behind jail");
    expect(text).toContain('command = ["jail", "ARGUMENTS..."]');
    const [, anyway] = /To resume anyway, without --yolo: (.*)/.exec(text);
    await host.run(paneId, anyway);
    await expect.poll(() => host.starts(paneId)[1]?.args).toBe("--resume s1 --deny a b");
    expect(host.variables(paneId).MODEL_URL).toBe("http://gw");
  });

  it("takes a wrapper that has become a shell for an agent that has left", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn");
    await host.run(paneId, "exec sh");
    await expect.poll(async () => (await host.pane(paneId)).agent).toBeUndefined();
    await host.run(paneId, "drawn");
    await host.becomes(paneId, { agent: "drawn", agent_status: "idle" });
  });

  it("follows a wrapper through `exec sh -c`, with its conversation", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn");
    await host.run(paneId, `exec sh -c 'printf "\\033[2J\\033[Hthinking"; read line'`);
    await host.becomes(paneId, { agent_status: "working", agent_session: { value: "s1" } });
  });

  it("starts a profile, and resumes through it until it is removed", async () => {
    const host = await hostWithLaunchers(engine);
    host.configure(JAIL);
    const paneId = await startWithSession(host, {
      profile: "safe",
      argv: ["drawn", "--yolo", "fix it"],
    });
    expect(host.starts(paneId)[0].args).toBe("--model m --yolo fix it");
    for (const _ of [1, 2]) {
      expect(await resumed(host, paneId)).toMatchObject({
        args: "--model m --resume s1 --yolo",
        profile: join(host.home, "work"),
      });
      expect(host.variables(paneId).JAILED).toBe("--net");
      await host.becomes(paneId, { agent: "drawn", profile: "safe", resumable: true });
      await host.session(paneId, "drawn", "s1");
    }
    host.configure('[profiles.safe]\nagent = "drawn"');
    expect(await held(host, paneId)).toContain("jail, which the profile safe no longer runs");
    host.configure();
    expect(await held(host, paneId)).toContain("its profile safe is no longer in config.toml");
  });
});

it.each([
  [
    "all its words",
    "PROFILE_DIR=~/work jail --net drawn --model m --yolo",
    "--model m --resume s1 --yolo",
  ],
  ["only its launcher", "PROFILE_DIR=~/work jail --net drawn --yolo", "--resume s1 --yolo"],
  ["its script", "router run --yolo 'fix it'", "--settings {} --resume s1 --yolo"],
])("resumes a typed command through the profile that has %s", async (_, line, args) => {
  const host = await hostWithLaunchers();
  host.configure(`${JAIL}[profiles.routed]\nagent = "drawn"\ncommand = ["router", "run"]`);
  const paneId = await startWithSession(host, line);
  expect((await resumed(host, paneId)).args).toBe(args);
  const { JAILED, MODEL_KEY } = host.variables(paneId);
  expect(JAILED ?? MODEL_KEY).toBe(line.startsWith("router") ? "routed" : "--net");
});

it.each([
  ["other words", "PROFILE_DIR=~/work jail --nonet drawn", JAIL],
  ["another account", "PROFILE_DIR=~/home jail --net drawn", JAIL],
  ["two profiles", "PROFILE_DIR=~/work jail --net drawn", JAIL + JAIL.replace("safe", "twin")],
  [
    "words that the profile lacks",
    "router run --yolo",
    '[profiles.r]\nagent = "drawn"\ncommand = ["router"]',
  ],
  ["a launcher above the profile's", "PROFILE_DIR=~/work jail -x jail --net drawn", JAIL],
  ["a sandbox around a shell", "jail --net sh -ic 'drawn; exit'", ""],
])("holds a typed command with %s", async (_, line, config) => {
  const host = await hostWithLaunchers();
  host.configure(config);
  expect(await held(host, await startWithSession(host, line))).toContain("no profile covers");
});

it("lets a profile that is added later cover a running agent", async () => {
  const host = await hostWithLaunchers();
  const paneId = await startWithSession(host, "PROFILE_DIR=~/work jail --net drawn --model m");
  host.configure(JAIL);
  await host.call("server.reload_config");
  expect(await host.pane(paneId)).toMatchObject({ profile: "safe", resumable: true });
  expect((await resumed(host, paneId)).args).toBe("--model m --resume s1");
});

it.each([
  [["cell", "drawn"]],
  [["env", "A=b", "nice", "-n", "5", "cell", "drawn"]],
  [["sh", "-c", "cd . && exec cell drawn"]],
])("knows the launcher of %j, which replaces itself", async (argv) => {
  const host = await hostWithLaunchers();
  expect(await held(host, await startWithSession(host, { argv }))).toContain("behind cell");
});

describe("a script with the agent's name", () => {
  async function withWrapper(last) {
    const host = await runningHost();
    const script = `#!/bin/sh\nMODEL_KEY=own ${last.replace("AGENT", `${host.home}/bin/drawn --model m "$@"`)}`;
    writeFileSync(join(host.directory("mine"), "drawn"), script, { mode: 0o755 });
    return host;
  }

  it.each([
    ["AGENT; exit", "mine/drawn --yolo"],
    ["AGENT; exit", "PATH=~/mine:$PATH drawn --yolo"],
    ["exec AGENT", { argv: ["mine/drawn", "--yolo"] }],
  ])("holds the resume once the name leads elsewhere (%s, %j)", async (last, command) => {
    const host = await withWrapper(last);
    const text = await held(host, await startWithSession(host, command));
    expect(text).toContain(`it ran as ${host.home}/mine/drawn`);
    expect(text).toContain(`command = ["${host.home}/mine/drawn"]`);
  });

  it("is run again, with the key that it sets, if the name still leads to it", async () => {
    const host = await withWrapper("exec AGENT");
    const env = { PATH: `${host.home}/mine:${host.env.PATH}` };
    writeFileSync(join(host.home, ".profile"), `PATH=${env.PATH}`);
    const paneId = await startWithSession(host, { argv: ["drawn"], env });
    expect((await resumed(host, paneId)).args).toBe("--model m --resume s1");
  });
});

it("keeps the items that the user added to a list in a profile's command", async () => {
  const host = await hostWithLaunchers();
  host.configure('[profiles.p]\nagent = "drawn"\ncommand = ["jail", "-x", "drawn", "--deny", "A"]');
  const paneId = await startWithSession(host, "jail -x drawn --deny A B");
  expect((await resumed(host, paneId)).args).toBe("--resume s1 --deny A B");
});

describe.runIf(HAS_TMUX)("a server that adopts a pane", () => {
  it("knows the launcher of an agent that has yet to show", async () => {
    const host = await runningHost("tmux");
    host.program("slow", 'read line; exec "$@"');
    const paneId = await host.shell({ argv: ["slow", "drawn", "--yolo"] });
    await host.server.stop({ keepPanes: true });
    await host.start();
    await host.run(paneId, "go");
    await host.becomes(paneId, { agent: "drawn" });
    await host.session(paneId, "drawn", "s1");
    expect(await held(host, paneId)).toContain("behind slow");
  });

  it("reads the rest of a launch that the first release saved", async () => {
    const host = await runningHost("tmux");
    const paneId = await startWithSession(host, "drawn --yolo --deny A");
    await host.server.stop({ keepPanes: true });
    for (const file of [host.paths.sessionFile, join(host.paths.stateDir, "live.json")]) {
      const old = (key, value) => (key === "launch" ? { flags: ["--yolo"], env: {} } : value);
      writeFileSync(file, JSON.stringify(JSON.parse(readFileSync(file, "utf8")), old));
    }
    await host.start();
    expect((await resumed(host, paneId)).args).toBe("--resume s1 --yolo --deny A");
  });
});

it.each([
  "env A=b nice -n 5 drawn --model m",
  "sh -c 'drawn --model m; exit'",
  "(cd . && drawn --model m; exit)",
  "npx drawn --model m",
  { argv: ["env", "A=b", "nice", "drawn", "--model", "m", "sh"] },
  { argv: ["npx", "drawn", "--model", "m", "sh"] },
])("resumes with no hold after %j", async (command) => {
  const host = await runningHost();
  host.program("npx", '"$@"; exit');
  const paneId = await startWithSession(host, command);
  expect((await resumed(host, paneId)).args).toBe("--resume s1 --model m");
});

it.each([
  ["npm exec @scope/agent", true],
  ["node /lib/npm/bin/npx-cli.js agent", true],
  ["node /lib/pnpm.cjs dlx agent", true],
  ["bun x agent", true],
  ["/usr/bin/time -v agent", true],
  ["caffeinate -i agent", true],
  ["mise exec node@22 -- agent", true],
  ["-zsh", true],
  ["npm run agent", false],
  ["bash ./gateway.sh", false],
  ["python3 gateway.py", false],
  ["sudo -u other agent", false],
])("takes %s as harmless: %s", (line, harmless) => {
  expect(isHarmless(line.startsWith("npm") ? [line] : line.split(" "))).toBe(harmless);
});

it.runIf(findOnPath("python3")).each(["", "exec "])(
  "follows the agent into a shell on another terminal (%j)",
  async (exec) => {
    const host = await runningHost();
    const paneId = await host.shell();
    await host.run(
      paneId,
      `${exec}python3 -c 'import pty; pty.spawn(["env", "PS1=inner$? ", "sh"])'`,
    );
    await host.shows(paneId, "inner0");
    await host.run(paneId, "drawn --model m");
    await host.becomes(paneId, { agent: "drawn", agent_status: "idle" });
    await host.session(paneId, "drawn", "s1");
    expect((await resumed(host, paneId)).args).toBe("--resume s1 --model m");
  },
);

describe("an agent on another machine", () => {
  const REMOTE = '[profiles.box]\nagent = "drawn"\ncommand = ["ssh", "box", "drawn"]';

  /** As the real one, this `ssh` hands its words to a shell, and shows no agent below it. */
  async function remoteSession(config, line) {
    const host = await runningHost();
    host.configure(config);
    host.program("ssh", `shift 2; sh -c "printf '[%s]' $*"; echo connected; read line`);
    const paneId = await host.shell();
    await host.run(paneId, line);
    await host.shows(paneId, "connected");
    await host.session(paneId, "drawn", "s1");
    return { host, paneId };
  }

  it("is not resumed on this one", async () => {
    const { host, paneId } = await remoteSession("", "ssh box drawn");
    expect(await held(host, paneId)).toContain("behind ssh");
  });

  it("is resumed through its profile, with its arguments quoted for the far shell", async () => {
    const { host, paneId } = await remoteSession(REMOTE, `ssh box drawn --deny "'Run(rm *)'"`);
    await host.session(paneId, "drawn", "a; echo b", { session_start_source: "clear" });
    await host.restart();
    await host.shows(paneId, "[--resume][a; echo b][--deny][Run(rm *)]connected");
  });
});

it("holds when a restricting flag cannot be repeated, or its file has gone", async () => {
  const host = await runningHost();
  const inline = await startWithSession(host, `drawn --yolo --settings '{"a":1}'`);
  expect(await held(host, inline)).toMatch(
    /restricted by --settings.*without --yolo: drawn --resume s1\n/s,
  );

  await host.call("pane.close", { pane_id: inline });
  writeFileSync(join(host.home, "strict.json"), "");
  const paneId = await startWithSession(host, "drawn --settings strict.json");
  expect((await resumed(host, paneId)).args).toBe("--resume s1 --settings strict.json");
  rmSync(join(host.home, "strict.json"));
  expect(await held(host, paneId)).toContain("strict.json is gone");
});

it("drops the unlisted flags of an adapter that has only keepFlags", async () => {
  const host = await runningHost();
  const restore = { minimumVersion: 2, keepFlags: { "--yolo": "switch" }, keepEnv: [] };
  const options = { adapters: [standInAdapter("drawn", { restore })] };
  await host.restart(options);
  const paneId = await startWithSession(host, "drawn --other x --yolo");
  expect((await resumed(host, paneId, options)).args).toBe("--resume s1 --yolo");
});

it("keeps an empty last argument, and names what it leaves out", async () => {
  const host = await runningHost();
  const paneId = await startWithSession(host, "drawn --other --deny ''");
  expect((await resumed(host, paneId)).args).toBe("--resume s1 --deny ");
  expect((await host.call("agent.explain", { target: paneId })).explain.warnings).toEqual([
    "A resume leaves out --other.",
  ]);
  expect(readFileSync(host.paths.logFile, "utf8")).toContain("Left out: --other.");
});

it("repeats a flag that changes the directory from where it was given", async () => {
  const host = await runningHost();
  const inner = host.directory("inner");
  const paneId = await host.shell();
  await host.run(paneId, "drawn --cd inner");
  await host.run(paneId, "cd inner");
  await host.becomes(paneId, { agent: "drawn", foreground_cwd: inner });
  await host.session(paneId, "drawn", "s1");
  expect(await resumed(host, paneId)).toMatchObject({
    cwd: host.home,
    args: "--resume s1 --cd inner",
  });
});

it("takes the flags of an agent that hides them from its own report, or else holds", async () => {
  const host = await runningHost();
  const drawn = standInAdapter("drawn");
  const options = { adapters: [{ ...drawn, restore: { ...drawn.restore, neverAsks: true } }] };
  await host.restart(options);
  const script = "process.title = 'drawn'; console.log(6 * 7); setInterval(() => {}, 1000)";
  const hidden = async (more) => {
    const paneId = await host.shell();
    await host.run(paneId, `${process.execPath} -e "${script}"`);
    await host.shows(paneId, "42");
    await host.session(paneId, "drawn", paneId, more);
    return paneId;
  };
  const silent = await hidden();
  const telling = await hidden({ agent_args: ["--deny", "a", "--", "s3cret"] });
  expect((await resumed(host, telling, options)).args).toBe(`--resume ${telling} --deny a`);
  await host.shows(silent, "Did not resume");
});

it("refuses a profile that is not there, or another program under it", async () => {
  const host = await hostWithLaunchers();
  host.configure(JAIL);
  const start = (params) => refusal(host.call("agent.start", { name: "a", ...params }));
  expect(await start({ profile: "other" })).toBe("invalid_config");
  expect(await start({ profile: "safe", argv: ["hooked"] })).toBe("pane_start_failed");
  expect(await start({})).toBe("invalid_request");
  expect((await host.call("pane.list")).panes).toEqual([]);
  expect((await host.call("profile.list")).profiles).toEqual([{ name: "safe", agent: "drawn" }]);
});
