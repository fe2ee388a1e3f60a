import type { NagiPaths, Result } from "@nagi/protocol";
import { isBusy } from "../model/status.js";
import type { Conversation } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { Alarm, sleep } from "../support/clock.js";
import { stateFiles } from "../support/folders.js";
import { messageOf } from "../support/server-error.js";
import { shareRuns, takeTurns } from "../support/turns.js";
import {
  type DropFolder,
  type DropFolderOptions,
  openDropFolder,
} from "../tracking/drop-folder.js";
import type { Sender } from "../tracking/intake.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedChange, Tracker } from "../tracking/tracker.js";
import type { Pane, WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import { whyForeign } from "./belonging.js";
import { examine, type Found, type Surroundings } from "./examine.js";
import { Guests } from "./guests.js";
import { Post } from "./post.js";
import { describeGuest, readGuests, type SavedGuest, writeGuests } from "./saved-guests.js";
import { Scanner } from "./scanner.js";

/** Where a scan takes a run of `ps`, it is made less often. */
const SCAN_MS = { usual: 2000, costly: 4000 };
/** A row that says `working` or `blocked` must not outlast its agent for long. */
const CHECK_MS = 700;
const SAVE_DELAY_MS = 250;
/** How long an agent's first reports wait for it to show that it is no headless run. */
const START_MS = { poll: 250, limit: 5000 };

export interface OutsideParts {
  paths: NagiPaths;
  registry: Registry;
  tracker: Tracker;
  inspector: ProcessInspector;
  knowledge: Knowledge;
  /** False once another server uses these files. */
  owned(): boolean;
  /** Takes the events of hooks outside a pane. */
  onReport: DropFolderOptions["onReport"];
  /** Offers conversations whose agents ended while no server ran. */
  offer(conversations: Conversation[]): Promise<void>;
}

type Verdict = Result<"watch.explain">["processes"][number];

/** Watches for agents outside Nagi's panes, for as long as the settings ask for that. */
export class OutsideWatch {
  readonly #guests: Guests;
  readonly #post: Post;
  readonly #from: Surroundings;
  readonly #inTurn = takeTurns();
  readonly #save = shareRuns(() => this.#write());
  /** Absent while it does not watch. */
  #on:
    | { scanner: Scanner; scans: Alarm; checks: Alarm; saves: Alarm; drops: DropFolder }
    | undefined;
  #saved: readonly SavedGuest[] = [];
  /** By pid, when a report first had to wait for its agent. */
  readonly #awaited = new Map<number, number>();

  constructor(private readonly parts: OutsideParts) {
    const { paths, registry, tracker, inspector, knowledge } = parts;
    this.#guests = new Guests(registry, tracker, inspector, knowledge);
    this.#post = new Post(paths);
    this.#from = {
      inspector,
      paths,
      adapters: () => knowledge.settings.catalog.adapters,
      isPaneRoot: (pid) => registry.listPanes().some(({ agent }) => agent.rootPid === pid),
    };
  }

  /** Begins or ends the watch, as the settings have it. Agents that run have their rows afterwards. */
  applySettings(): Promise<void> {
    const { paths, knowledge } = this.parts;
    return this.#guarded(async () => {
      if (paths.session !== undefined) return;
      if (knowledge.settings.config.watch.outside) return this.#on ? undefined : this.#begin();
      this.#end();
      this.#guests.clear();
      this.#post.close({ keepFolder: false });
      await this.#save();
    });
  }

  /** Ends the watch until the next `applySettings`, and saves what that will need. */
  pause(): Promise<void> {
    return this.#guarded(async () => {
      if (!this.#on) return;
      this.#end();
      this.#guests.pause();
      await this.#save();
      if (this.parts.owned()) this.#post.close({ keepFolder: true });
      else this.#post.release();
    });
  }

  agentChanged(change: TrackedChange): void {
    this.#guests.agentChanged(change);
    const isGuest = this.parts.registry.guests.has(change.agent.id);
    if (isGuest && change.type !== "details") this.#saveSoon();
    if (isGuest && change.type === "status") this.#checkSoon();
  }

  workspaceChanged(change: WorkspaceChange): void {
    if (change.type === "rearranged" || change.type === "pane_closed") this.#saveSoon();
  }

  #saveSoon(): void {
    this.#on?.saves.setBy(this.parts.tracker.clock.now() + SAVE_DELAY_MS);
  }

  /** Finds out whose a report from this process is: that of its own row, or of the agent above it. */
  async senderOf(pid: number, traced: boolean): Promise<Sender | undefined> {
    const { inspector, paths } = this.parts;
    const known = this.#guests.withPid(pid);
    if (known && !traced) return { id: known.id };
    if (!this.#on || (!known && (await whyForeign(inspector, paths, pid)))) return undefined;
    const chain = await inspector.withAncestors(pid);
    const find = (): Pane | undefined =>
      known ?? chain.map((row) => this.#guests.withPid(row.pid)).find(Boolean);
    // An agent may report before a scan has found it.
    for (const row of chain.toReversed()) if (!find()) await this.#admitInTime(row.pid);
    const ancestors = chain.map(({ pid, pgid, comm }) => ({ pid, pgid, name: comm }));
    const [program] = await inspector.lineage(pid, pid);
    return { id: find()?.id, ancestors, argv: program?.argv };
  }

  /**
   * Says of a process which row it has, or why none.
   * @param pid Default: every agent whose environment leads to this server.
   */
  async explain(pid: number | undefined): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const each of pid === undefined ? await this.parts.inspector.pids() : [pid]) {
      const verdict = await this.#explain(each);
      const isInner = verdict.pane_id && verdicts.some((v) => v.pane_id === verdict.pane_id);
      if (pid !== undefined || (verdict.agent !== undefined && !isInner)) verdicts.push(verdict);
    }
    return verdicts;
  }

  async #explain(pid: number): Promise<Verdict> {
    const row = this.#guests.withPid(pid);
    if (row) return { pid, agent: row.agent.state.run?.agent, pane_id: row.id };
    const verdict = await examine(this.#from, pid);
    const { agent } = verdict;
    if ("reason" in verdict) return { pid, agent, reason: verdict.reason };
    await this.#guarded(() => this.#admit([verdict]));
    if (this.#guests.withPid(pid)) return { pid, agent, pane_id: verdict.id };
    const { paths, knowledge } = this.parts;
    const reason =
      paths.session !== undefined
        ? "only the default session watches outside its panes"
        : knowledge.settings.config.watch.outside
          ? "the watch has failed; see nagi server status"
          : "watch.outside is off in the server's settings";
    return { pid, agent, reason };
  }

  async #admitInTime(pid: number): Promise<void> {
    const { clock } = this.parts.tracker;
    for (; ; await sleep(clock, START_MS.poll)) {
      const verdict = await examine(this.#from, pid);
      if ("id" in verdict) return this.#guarded(() => this.#admit([verdict]));
      if (verdict.again !== "soon") return;
      const since = this.#awaited.get(pid) ?? clock.now();
      this.#awaited.set(pid, since);
      if (clock.now() >= since + START_MS.limit) return;
    }
  }

  /** One thing at a time, and a failure costs only the outside rows. */
  #guarded(task: () => Promise<void>): Promise<void> {
    return this.#inTurn(task).catch((error: unknown) => {
      const fault = `Cannot watch agents outside Nagi's panes: ${messageOf(error)}.`;
      this.parts.knowledge.log.warn("outside:watch", fault);
    });
  }

  async #begin(): Promise<void> {
    const { paths, tracker, knowledge, onReport, offer } = this.parts;
    const { clock } = tracker;
    this.#guests.clear();
    this.#saved = await readGuests(stateFiles(paths).outside);
    this.#on = {
      scanner: new Scanner(this.#from),
      scans: new Alarm(clock, () => void this.#guarded(() => this.#scan())),
      checks: new Alarm(clock, () => void this.#guarded(() => this.#checkBusy())),
      saves: new Alarm(clock, () => void this.#save()),
      drops: openDropFolder({
        dir: this.#post.folder,
        clock,
        adapters: this.#from.adapters,
        log: (message) => knowledge.log.info(message),
        onReport,
      }),
    };
    this.#post.open();
    await this.#scan();
    const gone = this.#saved.filter(({ id }) => !this.parts.registry.guests.has(id));
    await offer(gone.flatMap(({ conversation }) => conversation ?? []));
    this.#saveSoon();
  }

  #end(): void {
    const { scans, checks, saves, drops } = this.#on ?? {};
    this.#on = undefined;
    drops?.close();
    for (const alarm of [scans, checks, saves]) alarm?.stop();
  }

  async #scan(): Promise<void> {
    const { tracker, inspector, knowledge } = this.parts;
    if (!this.#on) return;
    const { scanner, scans } = this.#on;
    scans.setBy(tracker.clock.now() + SCAN_MS[inspector.source.costly ? "costly" : "usual"]);
    await this.#guests.check("all");
    this.#checkSoon();
    await this.#admit(await scanner.scan());
    for (const pid of this.#awaited.keys()) {
      if ((await inspector.state(pid)) === "gone") this.#awaited.delete(pid);
    }
    if (this.parts.owned()) this.#post.open();
    knowledge.log.withdraw("outside:watch");
  }

  async #checkBusy(): Promise<void> {
    await this.#guests.check("busy");
    this.#checkSoon();
  }

  #checkSoon(): void {
    const anyBusy = this.#guests.panes.some(({ agent }) => isBusy(agent.state.shown.status));
    if (anyBusy) this.#on?.checks.setBy(this.parts.tracker.clock.now() + CHECK_MS);
  }

  async #admit(agents: readonly Found[]): Promise<void> {
    for (const found of this.#on ? agents : []) {
      const saved = this.#saved.find(({ id }) => id === found.id);
      await this.#guests.admit(found, saved);
      // It may only have been suspended at this moment.
      if (!this.parts.registry.guests.has(found.id)) this.#on?.scanner.forget(found.pid);
    }
  }

  async #write(): Promise<void> {
    const { paths, knowledge, owned } = this.parts;
    const file = stateFiles(paths).outside;
    try {
      if (owned()) await writeGuests(file, this.#guests.panes.map(describeGuest));
      knowledge.log.withdraw("outside:save");
    } catch (error) {
      knowledge.log.warn("outside:save", `Cannot write ${file}: ${messageOf(error)}.`);
    }
  }
}
