import { type FSWatcher, watch } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isBusy } from "../model/status.js";
import type { Log } from "../support/log.js";
import { oneLine } from "../support/plain-text.js";
import { Reading } from "./reading.js";
import type { StateHolder } from "./state-holder.js";

const MAX_FILE_BYTES = 4096;

interface Checkout {
  /** Where git keeps this checkout's `HEAD`. */
  gitDir: string;
  repo: string | undefined;
  branch: string | undefined;
}

/** Follows the repository and branch that an agent is in. It reads git's files, and runs no git. */
export class RepoWatch {
  readonly #reading: Reading;
  #occasion: string | undefined;
  #watched: { gitDir: string; watcher: FSWatcher } | undefined;

  constructor(
    private readonly agent: StateHolder,
    log: Log,
  ) {
    this.#reading = new Reading(agent, "repository", log, () => this.#read());
  }

  /** A turn may also have made the directory a repository. */
  stateChanged(): void {
    const occasion = `${isBusy(this.agent.state.shown.status)} ${this.#directory}`;
    if (occasion !== this.#occasion) this.#reading.dueBy(this.agent.clock.now());
    this.#occasion = occasion;
  }

  stop(): void {
    this.#reading.stop();
    this.#watch(undefined);
  }

  get #directory(): string {
    const { foregroundCwd, cwd } = this.agent.state.facts;
    return foregroundCwd ?? cwd;
  }

  async #read(): Promise<void> {
    const { agent } = this;
    const { gitDir, repo, branch } = (await findCheckout(this.#directory)) ?? {};
    if (!agent.watched) return;
    this.#watch(gitDir);
    const { facts } = agent.state;
    if (repo !== facts.repo || branch !== facts.branch) agent.note({ repo, branch });
  }

  /** Git replaces `HEAD` by a rename, so it is its folder that is watched. */
  #watch(gitDir: string | undefined): void {
    if (gitDir === this.#watched?.gitDir) return;
    this.#watched?.watcher.close();
    this.#watched = undefined;
    if (gitDir === undefined) return;
    try {
      const watcher = watch(gitDir, { persistent: false }, (_, name) => {
        if (name === "HEAD") this.#reading.dueBy(this.agent.clock.now());
      });
      this.#watched = { gitDir, watcher: watcher.on("error", () => this.#watch(undefined)) };
      // It may have changed between the reading and the watch.
      this.#reading.dueBy(this.agent.clock.now());
    } catch {
      // The system is out of watches. The branch is still read as each turn begins and ends.
    }
  }
}

async function findCheckout(directory: string): Promise<Checkout | undefined> {
  const dotGit = join(directory, ".git");
  // In a worktree or a submodule, `.git` is a file that names the folder.
  const link = /^gitdir: (.+)/.exec((await smallFile(dotGit)) ?? "")?.[1];
  const gitDir = link ? resolve(directory, link) : dotGit;
  const head = await smallFile(join(gitDir, "HEAD"));
  if (head === undefined) {
    return dirname(directory) === directory ? undefined : findCheckout(dirname(directory));
  }
  const common = link && (await smallFile(join(gitDir, "commondir")));
  const main = common ? resolve(gitDir, common) : dotGit;
  const name = basename(main).startsWith(".") ? basename(dirname(main)) : basename(main, ".git");
  // A repository that keeps its references in a table has the branch `.invalid` here.
  const [, branch, commit] = /^(?:ref: refs\/heads\/([^.].*)|([\da-f]{7}))/.exec(head) ?? [];
  return { gitDir, repo: oneLine(name), branch: oneLine(branch ?? commit) };
}

async function smallFile(path: string): Promise<string | undefined> {
  try {
    const found = await stat(path);
    const fits = found.isFile() && found.size <= MAX_FILE_BYTES;
    return fits ? (await readFile(path, "utf8")).trim() : undefined;
  } catch {
    return undefined;
  }
}
