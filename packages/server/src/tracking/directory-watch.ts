import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import type { Catalog } from "../config/catalog.js";
import { type Rename, renameBetween, renameLaunch } from "../conversations/renamed.js";
import type { Job } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { type Clock, every } from "../support/clock.js";
import type { StateHolder } from "./state-holder.js";

/** A rename makes no terminal print, so nothing else would notice it. */
const SWEEP_MS = 2000;

/** Reads where a shell and its job are, and follows the agent through a rename of its directory. */
export async function readDirectories(
  agent: StateHolder,
  inspector: ProcessInspector,
  catalog: Catalog,
  shellPid: number,
  job: Job | undefined,
): Promise<void> {
  const agentPid = (job?.agent === undefined ? agent.state.run : job)?.pid;
  const [cwd = agent.state.facts.cwd, foregroundCwd, agentCwd] = await Promise.all(
    [shellPid, job?.pid ?? shellPid, agentPid].map((pid) =>
      pid ? inspector.source.cwd(pid) : undefined,
    ),
  );
  const rename = agentPid && agentCwd && (await findRename(agent, agentPid, agentCwd));
  if (!agent.watched) return;
  if (rename) applyRename(agent, catalog, rename);
  const { facts } = agent.state;
  if (cwd !== facts.cwd || foregroundCwd !== facts.foregroundCwd)
    agent.note({ cwd, foregroundCwd });
}

/** Tells a rename, which the saved launch must follow, from the agent's own change of directory. */
async function findRename(agent: StateHolder, pid: number, path: string): Promise<Rename | false> {
  const { agentDirectory } = agent.state.facts;
  const last = agentDirectory?.pid === pid ? agentDirectory : undefined;
  if (last?.path === path) return false;
  const inode = await inodeOf(path);
  agent.note({ agentDirectory: { pid, path, inode }, ...(!inode && { missingDirectory: path }) });
  const { run, conversation, resuming } = agent.state;
  // A resumed agent may be seen for the first time only after the rename.
  const saved = resuming && !run ? conversation?.launch?.cwd : undefined;
  const from = run?.pid === pid ? (last?.path ?? run.launch?.cwd) : saved;
  if (from === undefined || inode === undefined) return false;
  // Of a directory that an earlier server saved, only the path is known.
  const renamed = last?.inode === undefined ? !existsSync(from) : last.inode === inode;
  return renamed && renameBetween(from, path);
}

function applyRename(agent: StateHolder, catalog: Catalog, rename: Rename): void {
  const { run, conversation } = agent.state;
  const [launch, saved] = [run, conversation].map((each) => {
    const restore = catalog.find(each?.agent)?.adapter.restore;
    return each?.launch && restore ? renameLaunch(each.launch, restore, rename) : each?.launch;
  });
  const path = conversation?.path && rename(conversation.path);
  const moved = conversation && { ...conversation, path, launch: saved };
  agent.dispatch({ type: "renamed", launch, conversation: moved });
}

type Swept = StateHolder & { refresh(): Promise<void> };

/**
 * Keeps checking the directories in which conversations would be resumed.
 * @returns A function that ends the checks.
 */
export function watchDirectories(agents: ReadonlyMap<string, Swept>, clock: Clock): () => void {
  /** The inode that the last sweep found at each agent's directory. */
  const found = new WeakMap<Swept, string | undefined>();
  const checking = new WeakSet<Swept>();

  async function check(agent: Swept, directory: string, inode: string | undefined): Promise<void> {
    const expected = found.has(agent) ? found.get(agent) : agent.state.facts.agentDirectory?.inode;
    if (agent.state.run && inode !== expected) await agent.refresh();
    found.set(agent, inode);
    const missingDirectory = inode === undefined ? directory : undefined;
    if (agent.watched && missingDirectory !== agent.state.facts.missingDirectory)
      agent.note({ missingDirectory });
  }

  return every(clock, SWEEP_MS, () => {
    const inodes = new Map<string, Promise<string | undefined>>();
    for (const agent of agents.values()) {
      const directory = agent.state.conversation?.launch?.cwd;
      // A disk that does not answer is not asked again meanwhile.
      if (directory === undefined || checking.has(agent)) continue;
      const asked = inodes.get(directory) ?? inodeOf(directory);
      inodes.set(directory, asked);
      checking.add(agent);
      // A look that fails is made again by the next sweep.
      const done = (): boolean => checking.delete(agent);
      asked.then((inode) => check(agent, directory, inode)).then(done, done);
    }
  });
}

async function inodeOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev}:${found.ino}`;
}
