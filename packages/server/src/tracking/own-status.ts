import { type FSWatcher, watch } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { IntegrationAdapter, ScreenVerdict, StatusFileFacts } from "@nagi/core";
import type { AgentState } from "@nagi/protocol";
import type { Run, Status } from "../model/tracked-state.js";
import { savedVariables } from "../model/variables.js";
import type { Clock } from "../support/clock.js";
import type { Knowledge, OwnWord, Processes, StatusSource } from "./senses.js";

const MAX_FILE_BYTES = 64 * 1024;
/** How far a file's time may lie before the start of its agent, as far as that is known. */
const NOTICE_MS = 5000;
/** The process that takes a conversation over is missing at first, and then idle while it loads. */
const HANDOVER_MS = 10_000;

type Fields = Readonly<Record<string, unknown>>;

/** The state that an agent's own status gives a pane in place of the screen's verdict, if it does. */
export function overrule(
  { state, visible }: ScreenVerdict,
  own: AgentState | undefined,
  shown: Status,
): AgentState | undefined {
  // A viewer that covers a dialog may still say that the agent is working.
  if (visible) return state === "working" && own === "blocked" ? own : undefined;
  // An agent also counts itself busy for a moment with a command that is no turn.
  return own === "working" && (shown === "idle" || shown === "done") ? undefined : own;
}

/** The config directory of the account that an agent runs under. */
export async function configDirOf(
  adapter: IntegrationAdapter,
  { launch }: Run,
  { env }: Knowledge,
): Promise<string | undefined> {
  const account = { ...env, ...(launch && savedVariables(launch, adapter.restore)) };
  return (await adapter.detect({ env: account }).catch(() => undefined))?.configDir;
}

/** Reads the status file of one agent. */
export class OwnStatus implements StatusSource {
  #directory: { pid: number; path: Promise<string | undefined> } | undefined;
  /** The last that was read. The agent rewrites its file in place, so a read may find it empty. */
  #last: OwnWord | undefined;
  /** The file that gave that state, unless it handed over to another. */
  #file: string | undefined;
  #watcher: FSWatcher | undefined;
  /** Until when the agent's last word stands against that of the process it has handed over to. */
  #handoverEnds: number | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly processes: Processes | undefined,
    private readonly knowledge: Knowledge,
  ) {}

  /** What the agent says of itself, if it has such a file and the user has not turned it off. */
  async word(run: Run): Promise<OwnWord | undefined> {
    const { settings } = this.knowledge;
    const adapter = settings.catalog.find(run.agent)?.adapter;
    const facts = adapter?.statusFile;
    const turnedOff = settings.config.agents[run.agent]?.state_from === "screen";
    if (!facts || run.hidden || turnedOff) return undefined;
    if (this.#directory?.pid !== run.pid) {
      this.#directory = { pid: run.pid, path: configDirOf(adapter, run, this.knowledge) };
      this.#last = undefined;
    }
    const directory = await this.#directory.path;
    if (!directory) return undefined;
    // Behind a launcher, the agent is the process that runs the hooks.
    const pid = run.hookParent ?? this.processes?.only?.innerPid ?? run.pid;
    const file = join(directory, facts.path.replace("{pid}", String(pid)));
    const fields = await this.#readUnlessStale(file, pid, run, facts);
    if (fields === "unreadable") {
      const last = this.#last;
      this.#last = undefined;
      return last;
    }
    const current = fields && (await this.#followHandover(fields, dirname(file), facts));
    if (file !== this.#file || current !== fields) this.stop();
    this.#file = current === fields ? file : undefined;
    const [own, theirs] = [fields, current].map((each) => each && stateIn(each, facts));
    if (current === fields) this.#handoverEnds = undefined;
    else if (own !== "working" || (theirs && theirs !== "idle")) this.#handoverEnds = -Infinity;
    else this.#handoverEnds ??= this.clock.now() + HANDOVER_MS;
    const textIn = (field: string | undefined): string | undefined => {
      const value = field === undefined ? undefined : current?.[field];
      return typeof value === "string" ? value : undefined;
    };
    this.#last = {
      state: this.clock.now() < (this.#handoverEnds ?? -Infinity) ? own : theirs,
      conversationId: textIn(facts.conversation),
      message: textIn(facts.waitsFor),
    };
    return this.#last;
  }

  follow(written: () => void): boolean | undefined {
    if (this.#watcher) return true;
    if (!this.#file) return undefined;
    const end = (): void => {
      this.stop();
      written();
    };
    try {
      this.#watcher = watch(this.#file, { persistent: false }, end).on("error", end);
    } catch {
      // The system has run out of watches, or the file has gone. The caller goes on polling.
      return undefined;
    }
    return false;
  }

  stop(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  /** A killed agent leaves its file behind, and its pid may come round again. */
  async #readUnlessStale(
    file: string,
    pid: number,
    run: Run,
    { startTicks }: StatusFileFacts,
  ): ReturnType<typeof readFields> {
    const source = this.processes?.inspector.source;
    const startedAt = await source?.startedAt?.(pid);
    const noticedAt = this.clock.wall() - (this.clock.now() - run.since);
    const fields = await readFields(file, (startedAt ?? noticedAt) - NOTICE_MS);
    const claimed = typeof fields === "object" && startTicks ? fields[startTicks] : undefined;
    const ticks = claimed === undefined ? undefined : source?.linux?.startTicks(pid);
    return ticks === undefined || ticks === String(claimed) ? fields : undefined;
  }

  async #followHandover(
    fields: Fields,
    folder: string,
    { handover }: StatusFileFacts,
  ): Promise<Fields | undefined> {
    const key = handover && fields[handover.from];
    if (!handover || !key) return fields;
    for (const name of await readdir(folder).catch(() => [])) {
      const other = await readFields(join(folder, name));
      if (typeof other !== "object" || other[handover.to] !== key) continue;
      const pid = Number(/\d+/.exec(name)?.[0]);
      if ((await this.processes?.inspector.state(pid)) !== "gone") return other;
    }
    return undefined;
  }
}

function stateIn(fields: Fields, { rules }: StatusFileFacts): AgentState | undefined {
  const holds = ([name, value]: [string, string]): boolean => fields[name] === value;
  return rules.find(({ when }) => Object.entries(when).every(holds))?.state;
}

async function readFields(file: string, notBefore = 0): Promise<Fields | "unreadable" | undefined> {
  const stats = await stat(file).catch(() => undefined);
  const usable = stats?.isFile() && stats.size <= MAX_FILE_BYTES && stats.mtimeMs >= notBefore;
  if (!usable) return undefined;
  try {
    return Object(JSON.parse(await readFile(file, "utf8")));
  } catch {
    return "unreadable";
  }
}
