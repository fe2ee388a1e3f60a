import { SpinnerFilter } from "../spinner-filter.js";
import { ControlClient, type Unsolicited } from "./control-client.js";
import { CONTROL_SESSION } from "./syntax.js";
import type { TmuxProgram } from "./tmux-program.js";

/** A pane that prints more than this within one window is not listened to for the next. */
const FLOOD_BYTES = 64 * 1024;
const WINDOW_MS = 100;
/**
 * After a stall of a second, tmux pauses the panes whose output waited. 3.3a then holds back word
 * of that until it has something else to say, such as a reply, and those panes would stay unheard.
 */
const NUDGE_MS = 1000;

/** While only spinners turn, their frames are read in batches, since each waking costs CPU time. */
const REST_MS = 35;

const unescaped = (data: string): string =>
  data.replace(/\\[0-7]{3}/g, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 8)));

/** OSC 9;4 as tmux escapes it. */
const PROGRESS = /\\033\]9;(4;[\d;]{0,16})\\(?:007|033)/g;
/** Enough of the previous output to complete a sequence that was cut in two. */
const CARRY_LENGTH = 32;

export interface PaneFeed {
  spinner: SpinnerFilter<string>;
  progress: string;
  carry: string;
  windowStart: number;
  bytes: number;
  paused?: NodeJS.Timeout;
}

interface FeedListener {
  output(tmuxPaneId: string): void;
  notification(name: string): void;
}

/**
 * Hears which panes print, so that nothing is polled, and picks out OSC progress, which tmux
 * shows nowhere else.
 *
 * It is a connection of its own for two reasons. Replies never queue behind a flood. And tmux
 * stops reading a pane when all its control clients lag; with one that takes no output, a hung
 * Nagi server cannot hold an agent up.
 */
export class OutputFeed {
  readonly client: ControlClient;
  private readonly panes = new Map<string, PaneFeed>();
  private announced = false;

  constructor(
    tmux: TmuxProgram,
    private readonly listener: FeedListener,
  ) {
    const attach = ["attach", "-t", `=${CONTROL_SESSION}`, "-f", "ignore-size,pause-after=1"];
    this.client = new ControlClient(tmux, attach, (messages) => this.receive(messages));
    const nudge = setInterval(() => this.client.attempt(["display", "-p", ""]), NUDGE_MS).unref();
    void this.client.closed.then(() => clearInterval(nudge));
  }

  /** Forgets every other pane. */
  retain(ids: ReadonlySet<string>): void {
    for (const [id, feed] of this.panes) {
      if (ids.has(id)) continue;
      clearTimeout(feed.paused);
      this.panes.delete(id);
    }
  }

  private receive(messages: readonly Unsolicited[]): void {
    let bytes = 0;
    for (const message of messages) {
      if (message.type === "output") {
        bytes += message.data.length;
        this.scan(message.pane, message.data);
      } else if (message.name === "pause") this.resumeLater(message.argument);
      else this.listener.notification(message.name);
    }
    if (!this.announced && bytes < FLOOD_BYTES / 4) this.client.rest(REST_MS);
    this.announced = false;
  }

  private scan(id: string, data: string): void {
    const feed = this.feedOf(id);
    feed.spinner.output(data);
    if (feed.paused) return;
    const text = feed.carry + data;
    if (text.includes("]9;4;"))
      feed.progress = [...text.matchAll(PROGRESS)].at(-1)?.[1] ?? feed.progress;
    feed.carry = text.slice(-CARRY_LENGTH);

    const now = performance.now();
    if (now - feed.windowStart > WINDOW_MS) Object.assign(feed, { windowStart: now, bytes: 0 });
    feed.bytes += data.length;
    if (feed.bytes <= FLOOD_BYTES) return;
    void this.client.attempt(["refresh-client", "-A", `${id}:pause`]);
    this.resumeLater(id);
  }

  private resumeLater(id: string): void {
    const feed = this.feedOf(id);
    // What we skip may end the progress, and no evidence is better than stale evidence.
    Object.assign(feed, { progress: "", carry: "", bytes: 0 });
    feed.paused ??= setTimeout(async () => {
      feed.paused = undefined;
      await this.client.attempt(["refresh-client", "-A", `${id}:continue`]);
      this.listener.output(id);
    }, WINDOW_MS);
  }

  feedOf(id: string): PaneFeed {
    const feed = this.panes.get(id) ?? {
      spinner: new SpinnerFilter(() => {
        this.announced = true;
        this.listener.output(id);
      }, unescaped),
      progress: "",
      carry: "",
      windowStart: 0,
      bytes: 0,
    };
    this.panes.set(id, feed);
    return feed;
  }
}
