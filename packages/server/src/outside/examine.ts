import { createHash } from "node:crypto";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { NagiPaths } from "@nagi/protocol";
import { type IdentifiedAgent, identifyAgent } from "../process/identify-agent.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { ProcessRow } from "../process/process-table.js";
import type { TmuxAddress } from "../terminals/guest/tmux-call.js";
import { whyForeign } from "./belonging.js";
import { isHeadless, takesKeys } from "./headless.js";

/** An agent that runs outside Nagi's panes. */
export interface Found {
  /** Made from its pid and start time, so that every server gives it the same and no other gets it. */
  id: string;
  agent: string;
  pid: number;
  started: string;
  /** The process that is the agent itself, which `pid` may only have launched. */
  innerPid: number;
  /** The first process of its terminal. */
  rootPid: number;
  /** The first process of the terminal that it was started from, which a launcher may relay to its own. */
  outerPid: number;
  /** Its terminal's device, where the system tells. */
  device: string | undefined;
  env: Environment;
  /** The pane of the user's tmux that it runs in. */
  tmux: TmuxAddress | undefined;
}

export interface Refusal {
  /** As the end of a sentence. */
  reason: string;
  /** The agent that the process is, if it is one and belongs here. */
  agent?: string;
  /** `soon`: it may be starting. Otherwise the row of a process on a terminal, whose change counts. */
  again?: "soon" | ProcessRow;
}

export interface Surroundings {
  inspector: ProcessInspector;
  paths: Pick<NagiPaths, "stateDir">;
  adapters(): readonly IntegrationAdapter[];
  /** Whether this is the first process of one of the server's own panes. */
  isPaneRoot(pid: number): boolean;
}

const NO_AGENT = "it is no agent that Nagi knows";

/** Decides whether a process gets a row. */
export async function examine(from: Surroundings, pid: number): Promise<Found | Refusal> {
  const { inspector, paths } = from;
  const { source } = inspector;
  const foreign = await whyForeign(inspector, paths, pid);
  if (foreign) return { reason: foreign };
  const row = await source.row(pid);
  if (!row || row.state === "gone") return { reason: "it has ended" };
  if (row.foregroundPgid <= 0) return { reason: "it has no terminal" };
  const { agent } = (await identify(from, pid)) ?? {};
  const adapter = from.adapters().find(({ id }) => id === agent);
  if (!adapter) return { reason: NO_AGENT, again: row };
  const refuse = (reason: string, again: Refusal["again"] = row): Refusal => ({
    reason,
    agent,
    again,
  });

  const chain = await inspector.withAncestors(pid);
  if (chain.some((each) => from.isPaneRoot(each.pid))) return refuse("it runs in a Nagi pane");
  const parent = await agentAmong(from, chain.slice(1));
  if (parent) return refuse(`the agent with pid ${parent} started it`);
  const root = terminalRoot(chain);
  const job = await inspector.foreground(root.pid);
  const own = job && identifyAgent(job.processes, from.adapters());
  if (own?.pid !== pid) return refuse("it is suspended or in the background");

  const device = source.linux?.outputOf(pid);
  if (source.linux && !/^\/dev\/(pts\/|tty)\d/.test(device ?? "")) {
    return refuse("it does not print to a terminal");
  }
  if (own.args && isHeadless(own.args, adapter)) return refuse("it is a headless run");
  // It has overwritten its arguments.
  if (!own.args && device && !(await takesKeys(device))) {
    return refuse("it is a headless run, or still starting", "soon");
  }

  const started = await source.startTime(pid);
  if (started === undefined) return { reason: "it has ended" };
  const env = await inspector.environment(pid, ["HOME", "SHELL", "PATH", "TMUX", "TMUX_PANE"]);
  return {
    id: `x${createHash("sha256").update(`${pid} ${started}`).digest("hex").slice(0, 7)}`,
    agent: adapter.id,
    pid,
    started,
    innerPid: own.pids.at(-1) ?? pid,
    rootPid: root.pid,
    outerPid: await outerRoot(from, chain),
    device,
    env,
    tmux: tmuxPaneOf(env, root),
  };
}

async function identify(from: Surroundings, pid: number): Promise<IdentifiedAgent | undefined> {
  return identifyAgent(await from.inspector.lineage(pid, pid), from.adapters());
}

async function agentAmong(
  from: Surroundings,
  rows: readonly ProcessRow[],
): Promise<number | undefined> {
  for (const { pid } of rows) {
    if (!(await whyForeign(from.inspector, from.paths, pid)) && (await identify(from, pid)))
      return pid;
  }
  return undefined;
}

/** The outermost process on the terminal of the chain's first. `login` only starts the shell. */
function terminalRoot(chain: readonly ProcessRow[]): Pick<ProcessRow, "pid" | "parentPid"> {
  const end = chain.findIndex(
    ({ session, comm }) => session !== chain[0]?.session || comm === "login",
  );
  return chain[(end === -1 ? chain.length : end) - 1] ?? { pid: 0, parentPid: 0 };
}

/** Goes outwards for as long as a terminal was opened by the foreground job of another. */
async function outerRoot(from: Surroundings, chain: readonly ProcessRow[]): Promise<number> {
  const root = terminalRoot(chain);
  const above = chain.slice(chain.findIndex(({ pid }) => pid === root.pid) + 1);
  const [opener] = above;
  const relays =
    opener &&
    opener.session !== chain[0]?.session &&
    opener.pgid === opener.foregroundPgid &&
    !(await whyForeign(from.inspector, from.paths, opener.pid));
  return relays && root.pid > 0 ? outerRoot(from, above) : root.pid;
}

/** An editor that was started in tmux hands these variables on to terminals that are its own. */
function tmuxPaneOf(
  { TMUX = "", TMUX_PANE: pane = "", PATH }: Environment,
  root: Pick<ProcessRow, "pid" | "parentPid">,
): TmuxAddress | undefined {
  const [, socket, serverPid] = /^(\/.*),(\d+),-?\d+$/s.exec(TMUX) ?? [];
  if (!socket || Number(serverPid) !== root.parentPid || !/^%\d+$/.test(pane)) return undefined;
  return { socket, serverPid: root.parentPid, searchPath: PATH, pane, panePid: root.pid };
}
