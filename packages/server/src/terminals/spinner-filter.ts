// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it reads terminal output

/** Output that follows something new this closely may be the rest of the same drawing. */
const DRAWING_MS = 100;
/** A spinner that has not moved for this long has stopped, which is news. */
const STOPPED_MS = 500;
/** Even a spinner is announced this often, in case old output has made a new screen. */
const RECHECK_MS = 5000;
const MAX_FRAMES = 256;
const MAX_FRAME_LENGTH = 4000;

const STYLE = /\x1b\[[\d;:]*m/g;
/** A count other than zero, and not a parameter of an escape sequence. */
const COUNT = /(?<![\d;?[\]])[1-9]\d*/g;
/** A title has a spinner of its own, which is not in step with the screen's. */
const TITLE = /(\x1b\][02];[^\x07\x1b]*(?:\x07|\x1b\\))/;
/** Output that begins with text goes wherever the cursor is, so it may never look the same twice. */
const PLACED = /^[\x1b\r\b]/;

/**
 * Announces a pane's output, but holds back the frames of a spinner. A frame is output that has
 * come before while the agent was at work, apart from its colours and counts.
 */
export class SpinnerFilter<Output extends { length: number }> {
  private frames: Set<string> | undefined;
  private stopped: NodeJS.Timeout | undefined;
  private newAt = -Infinity;
  private recheckAt = -Infinity;

  /** @param decode Gives a character for each byte that the pane printed. */
  constructor(
    private readonly announce: () => void,
    private readonly decode: (data: Output) => string,
  ) {}

  /** Frames are held back only while this is true, and forgotten when it ends. */
  setWorking(working: boolean): void {
    this.frames = working ? (this.frames ?? new Set()) : undefined;
  }

  output(data: Output): void {
    const now = performance.now();
    if (!this.remember(data)) this.newAt = now;
    if (now < this.newAt + DRAWING_MS || now >= this.recheckAt) this.flush();
    else
      this.stopped = this.stopped?.refresh() ?? setTimeout(() => this.flush(), STOPPED_MS).unref();
  }

  private flush(): void {
    clearTimeout(this.stopped);
    this.stopped = undefined;
    // The same moment for all panes, because screens cost less when they are read together.
    this.recheckAt = (Math.floor(performance.now() / RECHECK_MS) + 1) * RECHECK_MS;
    this.announce();
  }

  /** @returns Whether all of it was known. */
  private remember(data: Output): boolean {
    const { frames } = this;
    if (!frames || data.length > MAX_FRAME_LENGTH) return false;
    const parts = this.decode(data)
      .replace(STYLE, "")
      .replace(COUNT, "1")
      .split(TITLE)
      .filter(Boolean);
    if (parts.every((part) => frames.has(part) && PLACED.test(part))) return true;
    if (frames.size > MAX_FRAMES) frames.clear();
    for (const part of parts) frames.add(part);
    return false;
  }
}
