import type { NagiPaths } from "@nagi/protocol";
import { isBusy } from "../model/status.js";
import type { Conversation } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { Alarm } from "../support/clock.js";
import { stateFiles } from "../support/folders.js";
import { messageOf } from "../support/server-error.js";
import { shareRuns, takeTurns } from "../support/turns.js";
import {
  type DropFolder,
  type DropFolderOptions,
  openDropFolder,
} from "../tracking/drop-folder.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedChange, Tracker } from "../tracking/tracker.js";
import type { WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import type { Found, Surroundings } from "./examine.js";
import { Guests } from "./guests.js";
import { Lookups } from "./lookups.js";
import { Post } from "./post.js";
import {
  describeGuest,
  readGuests,
  type SavedGuest,
  stillRuns,
  writeGuests,
} from "./saved-guests.js";
import { Scanner } from "./scanner.js";

/** Where a scan takes a run of `ps`, it is made less often. */
const SCAN_MS = { usual: 2000, costly: 4000 };
/** A row that says `working` or `blocked` must not outlast its agent for long. */
const CHECK_MS = 700;
const SAVE_DELAY_MS = 250;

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

/** Watches for agents outside Nagi's panes, for as long as the settings ask for that. */
export class OutsideWatch {
  readonly lookups: Lookups;
  readonly #guests: Guests;
  readonly #post: Post;
  readonly #from: Surroundings;
  readonly #inTurn = takeTurns();
  readonly #save = shareRuns(() => this.#write());
  /** Absent while it does not watch. */
  #on:
    | { scanner: Scanner; scans: Alarm; checks: Alarm; saves: Alarm; drops: DropFolder }
    | undefined;
  /** What the last server knew of agents that have yet to get their rows, such as suspended ones. */
  #saved: readonly SavedGuest[] = [];
  #paused = true;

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
    const watch = {
      guests: this.#guests,
      admit: (found: Found): Promise<void> => this.#guarded(() => this.#admit([found])),
      whyOff: (): string | undefined => this.#whyOff(),
    };
    this.lookups = new Lookups(this.#from, watch, tracker.clock);
  }

  resume(): Promise<void> {
    this.#paused = false;
    return this.applySettings();
  }

  /** Begins or ends the watch, as the settings have it. Agents that run have their rows afterwards. */
  applySettings(): Promise<void> {
    const { paths, knowledge } = this.parts;
    return this.#guarded(async () => {
      if (this.#paused || paths.session !== undefined) return;
      if (knowledge.settings.config.watch.outside) return this.#on ? undefined : this.#begin();
      this.#end();
      this.#guests.clear();
      this.#saved = [];
      this.#post.close({ keepFolder: false });
      await this.#save();
    });
  }

  /** Ends the watch until `resume`, and saves what that or the next server will need. */
  pause(): Promise<void> {
    this.#paused = true;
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

  #whyOff(): string | undefined {
    const { paths, knowledge } = this.parts;
    if (this.#on) return undefined;
    if (paths.session !== undefined) return "only the default session watches outside its panes";
    return knowledge.settings.config.watch.outside
      ? "the watch has failed; see nagi server status"
      : "watch.outside is off in the server's settings";
  }

  /** One thing at a time, and a failure costs only the outside rows. */
  #guarded(task: () => Promise<void>): Promise<void> {
    return this.#inTurn(task).catch((error: unknown) => {
      const fault = `Cannot watch agents outside Nagi's panes: ${messageOf(error)}.`;
      this.parts.knowledge.log.warn("outside:watch", fault);
    });
  }

  async #begin(): Promise<void> {
    const { paths, tracker, knowledge, onReport } = this.parts;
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
    await this.#offerEnded();
    if (this.parts.owned()) this.#post.open();
    knowledge.log.withdraw("outside:watch");
  }

  async #offerEnded(): Promise<void> {
    const { inspector, offer } = this.parts;
    const runs = await Promise.all(this.#saved.map((saved) => stillRuns(saved, inspector)));
    const ended = this.#saved.filter((_, at) => !runs[at]);
    if (ended.length === 0) return;
    this.#saved = this.#saved.filter((_, at) => runs[at]);
    await offer(ended.flatMap(({ conversation }) => conversation ?? []));
    this.#saveSoon();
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
      if (this.parts.registry.guests.has(found.id)) {
        this.#saved = this.#saved.filter((each) => each !== saved);
      } else {
        // It may only have been suspended at this moment.
        this.#on?.scanner.forget(found.pid);
      }
    }
  }

  async #write(): Promise<void> {
    const { paths, knowledge, owned } = this.parts;
    const file = stateFiles(paths).outside;
    try {
      const guests = [...this.#guests.panes.map(describeGuest), ...this.#saved];
      if (owned()) await writeGuests(file, guests);
      knowledge.log.withdraw("outside:save");
    } catch (error) {
      knowledge.log.warn("outside:save", `Cannot write ${file}: ${messageOf(error)}.`);
    }
  }
}
