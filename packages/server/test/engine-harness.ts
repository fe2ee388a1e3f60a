import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ProcessInspector } from "../src/process/inspector.js";
import { openEngine } from "../src/terminals/open-engine.js";

export const inspector = new ProcessInspector();

export const parentsOf = async (pid, from = inspector) =>
  (await from.withAncestors(pid)).map(({ parentPid }) => parentPid);

export function scratchDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "nagi-engine-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** A started engine in a scratch home, with a host that records what it is told. */
export async function startEngine(
  kind,
  { home = scratchDirectory(), firstId = 1, ...options } = {},
) {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    SHELL: "/bin/sh",
    ENV: join(home, ".shrc"),
    LANG: "C.UTF-8",
  };
  writeFileSync(env.ENV, "PS1='ready> '\n");
  const engine = await openEngine({ kind, directory: join(home, "engine"), env, ...options });
  let next = firstId;
  const identity = (workspaceId) => {
    const paneId = `${workspaceId}:p${next++}`;
    return { paneId, workspaceId, env: { ...env, NAGI_PANE_ID: paneId } };
  };
  const events = {
    created: [],
    output: [],
    commandEnded: [],
    exited: [],
    focused: [],
    viewed: [],
    layoutChanged: [],
    stalled: [],
    lost: [],
  };
  const lastWords = new Map();
  const adopted = await engine.start({
    claim: ({ workspaceId }) => identity(workspaceId ?? `w${next}`),
    created: (pane) => events.created.push(pane),
    output: (paneId) => events.output.push(paneId),
    commandEnded: (paneId, status) => events.commandEnded.push({ paneId, status }),
    exited: (paneId, exit) => {
      lastWords.set(paneId, engine.terminal(paneId).read({ source: "recent" }).catch(String));
      events.exited.push({ paneId, ...exit });
    },
    focused: (paneId) => events.focused.push(paneId),
    viewed: (paneIds) => events.viewed.push(paneIds),
    layoutChanged: (workspaceId) => events.layoutChanged.push(workspaceId),
    stalled: (stalled) => events.stalled.push(stalled),
    lost: (reason) => events.lost.push(reason),
  });
  onTestFinished(() => engine.stop("end"));

  const spawned = [];
  const spawn = ({ workspaceId = "w1", env: extra = {}, ...request } = {}) => {
    const base = identity(workspaceId);
    spawned.push(base.paneId);
    return engine.spawn({ ...base, cwd: home, env: { ...base.env, ...extra }, ...request });
  };
  const text = (pane) => engine.terminal(pane.paneId).read({ source: "recent_unwrapped" });
  const shows = (pane, expected) => expect.poll(() => text(pane)).toMatch(expected);

  /** A pane that prints `setup`, then saves every byte it is sent to the returned file. */
  const recorder = async (setup = "", request = {}) => {
    const file = join(home, `input-${next}`);
    writeFileSync(file, "");
    const script = 'stty raw -echo; printf "%srecording" "$1"; exec cat >"$0"';
    const pane = await spawn({ argv: ["sh", "-c", script, file, setup], ...request });
    await shows(pane, "recording");
    return { ...pane, file };
  };

  /** A pane that prints `output` and stays. */
  const printer = (output, request = {}) =>
    spawn({ argv: ["sh", "-c", 'printf %s "$0"; exec cat', output], ...request });

  return {
    engine,
    home,
    env,
    adopted,
    events,
    lastWords,
    spawn,
    spawned,
    text,
    shows,
    recorder,
    printer,
  };
}
