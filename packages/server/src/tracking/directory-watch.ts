import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { type Rename, renameBetween, renameLaunch } from "../conversations/renamed.js";
import type { Job } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import type { Pane } from "./tracked-agent.js";

/** A rename makes no pane print, so nothing else would notice it. */
const SWEEP_MS = 2000;

/** Reads where a pane's shell and job are, and follows its agent through a rename of its directory. */
export async function readDirectories(
  services: Services,
  pane: Pane,
  shellPid: number,
  job: Job | undefined,
): Promise<void> {
  const agent = job?.agent === undefined ? pane.state.run : job;
  const pids = [shellPid, job?.pid ?? shellPid, agent?.pid];
  const [cwd = pane.cwd, foregroundCwd, agentCwd] = await Promise.all(
    pids.map((pid) => (pid === undefined ? undefined : services.inspector.cwd(pid))),
  );
  if (agent && agentCwd !== undefined) await followAgent(services, pane, agent.pid, agentCwd);
  if (!pane.watcher || (cwd === pane.cwd && foregroundCwd === pane.foregroundCwd)) return;
  if (cwd !== pane.cwd) services.saver.layoutChanged();
  pane.cwd = cwd;
  pane.foregroundCwd = foregroundCwd;
  publishPane(services, pane);
}

/** Tells a rename, which the saved launch must follow, from the agent's own change of directory. */
async function followAgent(
  services: Services,
  pane: Pane,
  pid: number,
  path: string,
): Promise<void> {
  const last = pane.agentDirectory?.pid === pid ? pane.agentDirectory : undefined;
  if (last?.path === path) return;
  const inode = await inodeOf(path);
  pane.agentDirectory = { pid, path, inode };
  if (inode === undefined) pane.missingDirectory = path;
  const { run, session, resuming } = pane.state;
  // A resumed agent may be seen for the first time only after the rename.
  const saved = resuming && !run ? session?.launch?.cwd : undefined;
  const from = run?.pid === pid ? (last?.path ?? run.launch?.cwd) : saved;
  if (from === undefined || inode === undefined || !pane.watcher) return;
  // Of a directory that an earlier server saved, only the path is known.
  const renamed = last?.inode === undefined ? !existsSync(from) : last.inode === inode;
  if (renamed) applyRename(services, pane, renameBetween(from, path));
}

function applyRename({ catalog }: Services, pane: Pane, rename: Rename): void {
  const { run, session } = pane.state;
  const [launch, saved] = [run, session].map((each) => {
    const restore = catalog.find(each?.agent)?.adapter.restore;
    return each?.launch && restore ? renameLaunch(each.launch, restore, rename) : each?.launch;
  });
  const path = session?.path && rename(session.path);
  pane.dispatch({
    type: "renamed",
    launch,
    session: session && { ...session, path, launch: saved },
  });
}

/**
 * Keeps checking the directories in which sessions would be resumed.
 * @returns A function that ends the checks.
 */
export function watchDirectories(services: Services): () => void {
  /** What the last sweep found at each pane's directory. */
  const found = new WeakMap<Pane, string | undefined>();
  const checking = new WeakSet<Pane>();

  async function check(
    pane: Pane,
    directory: string,
    asked: Promise<string | undefined>,
  ): Promise<void> {
    const inode = await asked;
    const expected = found.has(pane) ? found.get(pane) : pane.agentDirectory?.inode;
    if (pane.state.run && inode !== expected) await pane.inTurn(() => pane.watcher?.look());
    found.set(pane, inode);
    const missing = inode === undefined ? directory : undefined;
    if (!pane.watcher || missing === pane.missingDirectory) return;
    pane.missingDirectory = missing;
    publishPane(services, pane);
  }

  const timer = setInterval(() => {
    const inodes = new Map<string, Promise<string | undefined>>();
    for (const pane of services.registry.panes.values()) {
      const directory = pane.state.session?.launch?.cwd;
      // A disk that does not answer is not asked again meanwhile.
      if (directory === undefined || checking.has(pane)) continue;
      const inode = inodes.get(directory) ?? inodeOf(directory);
      inodes.set(directory, inode);
      checking.add(pane);
      // A look that fails is made again by the next sweep.
      const done = (): boolean => checking.delete(pane);
      check(pane, directory, inode).then(done, done);
    }
  }, SWEEP_MS).unref();
  return () => clearInterval(timer);
}

async function inodeOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev}:${found.ino}`;
}
