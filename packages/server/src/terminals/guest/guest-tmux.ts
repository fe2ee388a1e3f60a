import { randomUUID } from "node:crypto";
import type { FSWatcher } from "node:fs";
import { Alarm, type Clock } from "../../support/clock.js";
import { shareRuns } from "../../support/turns.js";
import type { LiveScreen } from "../engine.js";
import { joinLines } from "../terminal-text.js";
import { TITLE_FORMAT, titleFrom } from "../tmux/pane-io.js";
import type { Command } from "../tmux/syntax.js";
import { watchOutput } from "./output-watch.js";
import { callTmux, type TmuxAddress, type TmuxReply } from "./tmux-call.js";

const POLL_MS = {
  /** From a pane's output to its capture, for tmux to take in the rest of the frame. */
  afterOutput: 20,
  /** The shortest time between two polls, and so the usual one while any pane prints. */
  gap: 300,
  /** While a pane's output cannot be heard. */
  deaf: 500,
  /** While the user is active, and a look at a pane would mark it as read. */
  unread: 1000,
  /** For all panes, and for those that could not be read. */
  quiet: 5000,
};
/** A screen of this age answers a question without another poll. */
const FRESH_MS = 100;
/** tmux takes about 16 kB of commands in one call. */
const PANES_PER_CALL = 50;

/** What the polls need of one pane, and tell it. */
export interface PolledPane {
  readonly address: TmuxAddress;
  /** Whether it has printed since its last capture. */
  readonly printed: boolean;
  /** Whether it may print without being heard. */
  readonly deaf: boolean;
  readonly unread: boolean;
  /** It is about to be captured. */
  beforeCapture(): void;
  captured(screen: LiveScreen): void;
  viewed(viewed: boolean): void;
  unreadable(): void;
}

export interface TmuxClient {
  name: string;
  pane: string;
  /** Whether its terminal has the focus, as far as tmux knows. */
  focused: boolean;
}

/** One tmux server of the user's. It polls the panes that hold agents, all in one call. */
export class GuestTmux {
  readonly #panes = new Set<PolledPane>();
  readonly #alarm: Alarm;
  readonly #poll = shareRuns(() => this.#pollNow());
  /** Sets our lines apart from what panes and the user's own hooks print. */
  readonly #mark = randomUUID();
  #clients: TmuxClient[] = [];
  readonly #clientWatchers = new Map<string, FSWatcher | undefined>();
  #polledAt = -Infinity;
  #allAt = -Infinity;
  readonly #capturedAt = new WeakMap<PolledPane, number>();
  readonly #wanted = new Set<PolledPane>();
  readonly #faults = new WeakMap<PolledPane, Error>();

  /**
   * @param program The tmux program, with the flags that choose its socket.
   * @param serverPid Tells its clients from those of another server that has taken the socket.
   */
  constructor(
    readonly program: readonly string[],
    private readonly serverPid: number,
    private readonly clock: Clock,
  ) {
    this.#alarm = new Alarm(clock, () => void this.#poll());
  }

  get isEmpty(): boolean {
    return this.#panes.size === 0;
  }

  /** The terminals that were attached at the last poll, the one used last first. */
  get clients(): readonly TmuxClient[] {
    return this.#clients;
  }

  add(pane: PolledPane): void {
    this.#panes.add(pane);
    this.heard();
  }

  remove(pane: PolledPane): void {
    this.#panes.delete(pane);
    if (this.isEmpty) this.#alarm.stop();
    this.#watchClients();
  }

  /** A pane has printed, or has become unread. */
  heard(): void {
    const soon = this.clock.now() + POLL_MS.afterOutput;
    this.#alarm.setBy(Math.max(soon, this.#polledAt + POLL_MS.gap));
  }

  /** Resolves once the pane's last capture is fresh. */
  async freshen(pane: PolledPane, maxAge = FRESH_MS): Promise<void> {
    const age = this.clock.now() - (this.#capturedAt.get(pane) ?? -Infinity);
    if (age >= maxAge && !this.#faults.has(pane)) {
      this.#wanted.add(pane);
      await this.#poll();
    }
    const fault = this.#faults.get(pane);
    if (fault) throw fault;
  }

  /** @throws If a command fails. */
  async run(commands: readonly Command[], input?: string): Promise<string> {
    const { output, fault } = await callTmux(this.program, commands, input);
    if (fault) throw new Error(fault);
    return output;
  }

  async #pollNow(): Promise<void> {
    const now = this.clock.now();
    const all = now >= this.#allAt + POLL_MS.quiet;
    const due = [...this.#panes].filter((pane) =>
      this.#faults.has(pane) ? all : all || pane.printed || pane.deaf || this.#wanted.has(pane),
    );
    this.#wanted.clear();
    this.#polledAt = now;
    if (all) this.#allAt = now;
    for (const pane of due) pane.beforeCapture();
    if (due.length === 0 && this.#has("unread")) await this.#capture(due);
    while (due.length > 0) await this.#capture(due);

    this.#alarm.setBy(this.#has("deaf") ? now + POLL_MS.deaf : this.#allAt + POLL_MS.quiet);
    this.#watchClients();
  }

  /** The user cannot come to an unread pane without tmux drawing on their terminal. */
  #watchClients(): void {
    const names = this.#has("unread") ? this.#clients.map(({ name }) => name) : [];
    const drawn = (): void => this.#alarm.setBy(this.#polledAt + POLL_MS.unread);
    for (const [name, watcher] of this.#clientWatchers) {
      if (names.includes(name)) continue;
      watcher?.close();
      this.#clientWatchers.delete(name);
    }
    for (const name of names) {
      if (this.#clientWatchers.get(name)) continue;
      this.#clientWatchers.set(name, watchOutput(name, drawn));
      // For what was drawn before the watch, or with none.
      drawn();
    }
  }

  #has(need: "deaf" | "unread"): boolean {
    return [...this.#panes].some((pane) => pane[need] && !this.#faults.has(pane));
  }

  /** Takes panes off the front of the list, and captures them. */
  async #capture(due: PolledPane[]): Promise<void> {
    const mark = this.#mark;
    const batch = due.slice(0, PANES_PER_CALL);
    const commands = [
      [
        "list-clients",
        "-F",
        `${mark}c #{pid} #{client_activity} #{pane_id} #{client_flags} #{client_name}`,
      ],
      ...batch.flatMap(({ address: { pane } }) => [
        ["display", "-p", "-t", pane, `${mark}p #{pid} #{pane_pid} ${TITLE_FORMAT}`],
        ["capture-pane", "-p", "-t", pane],
      ]),
      ["display", "-p", `${mark}p end`],
    ];
    let reply: TmuxReply;
    try {
      reply = await callTmux(this.program, commands);
    } catch (error) {
      // The next try waits, so that clients do not queue up at a tmux that hangs.
      this.#allAt = this.clock.now();
      this.#clients = [];
      due.length = 0;
      for (const pane of this.#panes) this.#fail(pane, error as Error);
      return;
    }

    const [head = "", ...parts] = reply.output.split(`${mark}p `);
    this.#clients = clientsIn(head, `${mark}c ${this.serverPid} `);
    for (const each of this.#panes) {
      each.viewed(this.#clients.some(({ pane, focused }) => focused && pane === each.address.pane));
    }
    // A part is whole once the next has begun. The command that failed has ended all after it.
    for (const part of parts.slice(0, -1)) {
      const pane = due.shift();
      if (pane) this.#take(pane, part);
    }
    const failed = parts.length <= batch.length ? due.splice(0, reply.output ? 1 : due.length) : [];
    for (const pane of failed) this.#fail(pane, new Error(reply.fault ?? "tmux said nothing"));
  }

  #take(pane: PolledPane, part: string): void {
    const { serverPid, panePid } = pane.address;
    const [header = "", ...lines] = part.split("\n");
    const identity = `${serverPid} ${panePid} `;
    if (!header.startsWith(identity)) {
      this.#fail(pane, new Error("the pane has gone"));
      return;
    }
    this.#faults.delete(pane);
    this.#capturedAt.set(pane, this.clock.now());
    const title = titleFrom(header.slice(identity.length));
    pane.captured({ text: joinLines(lines), title, progress: "" });
  }

  #fail(pane: PolledPane, fault: Error): void {
    const isNews = !this.#faults.has(pane);
    this.#faults.set(pane, fault);
    if (isNews) pane.unreadable();
  }
}

function clientsIn(text: string, mark: string): TmuxClient[] {
  return text
    .split("\n")
    .filter((line) => line.startsWith(mark))
    .map((line) => line.slice(mark.length).split(" "))
    .filter(([, , flags = ""]) => !/control-mode|suspended/.test(flags))
    .sort(([a], [b]) => Number(b) - Number(a))
    .map(([, pane = "", flags = "", ...name]) => ({
      name: name.join(" "),
      pane,
      focused: /\bfocused\b/.test(flags),
    }));
}
