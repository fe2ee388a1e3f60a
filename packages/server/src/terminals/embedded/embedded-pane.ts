import { SerializeAddon } from "@xterm/addon-serialize";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm, { type Terminal } from "@xterm/headless";
import type { LiveScreen, ReadRequest, TerminalSize } from "../engine.js";
import { encodeKeys, type Key } from "../keys.js";
import { RESET_MODES } from "../launcher.js";
import { SpinnerFilter } from "../spinner-filter.js";
import { MAX_READ_LINES, PASTE_END, PASTE_START, pasteable, printable } from "../terminal-text.js";
import { boundCounts } from "./bounded-counts.js";
import { readBuffer } from "./buffer-text.js";
import { ExtraModes } from "./extra-modes.js";
import { Pty, type PtyOptions, type TerminalRequest } from "./pty.js";

/** A program waits once this much of its output is unparsed, which bounds memory and stalls. */
const MAX_UNPARSED_BYTES = 32 * 1024;
const SMALL_OUTPUT_BYTES = 1024;
const MAX_TERMINAL_SIDE = 1000;
const MAX_OSC_TEXT = 1024;

/** Cancels a half-sent sequence, undoes the modes that a repaint sets, and clears the screen. */
const BLANK_SLATE =
  "\x18\x1b[?2026l\x1b[<99u\x1b[?1049l\x1b[<99u\x1b[>4m\x1b[!p\x1b[?7h\x1b[?1000l\x1b[?1002l\x1b[?1003l" +
  "\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[0m\x1b[H\x1b[2J";

interface PaneOptions extends Omit<PtyOptions, "onData"> {
  onOutput(): void;
}

export interface Viewer {
  /** Returns false when it is full. */
  write(text: string): boolean;
  /** `full`: waiting for it to drain. `stale`: and it has missed output since. */
  state: "live" | "full" | "stale";
  decoder: InstanceType<typeof TextDecoder>;
}

/** One pty, the screen that its output draws, and the user's terminal if one is attached. */
export class EmbeddedPane {
  private readonly spinner = new SpinnerFilter(
    () => this.options.onOutput(),
    (data: Buffer) => data.toString("latin1"),
  );
  private readonly terminal: Terminal;
  private readonly serializer = new SerializeAddon();
  private readonly modes: ExtraModes;
  private pty: Pty;
  private viewer: Viewer | undefined;
  private unparsed = 0;
  /** xterm's answers to the queries in the chunk being parsed. */
  private answers = "";
  private title = "";
  private progress = "";

  constructor(private readonly options: PaneOptions) {
    this.terminal = new xterm.Terminal({
      cols: options.size.columns,
      rows: options.size.rows,
      scrollback: MAX_READ_LINES,
      allowProposedApi: true,
      logLevel: "off",
    });
    this.terminal.loadAddon(this.serializer);
    // xterm's default tables count emoji as one column, and programs count two.
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.modes = new ExtraModes(this.terminal);
    boundCounts(this.terminal);
    this.terminal.onData((answer) => {
      this.answers += answer;
    });
    this.terminal.onTitleChange((title) => {
      this.title = title.slice(0, MAX_OSC_TEXT);
    });
    this.terminal.parser.registerOscHandler(9, (payload) => {
      if (payload.startsWith("4;")) this.progress = payload.slice(0, MAX_OSC_TEXT);
      return true;
    });
    this.pty = this.openPty(options);
  }

  get pid(): number {
    return this.pty.pid;
  }

  sendText(text: string): void {
    this.pty.write(text);
  }

  type(text: string, keys: readonly Key[]): void {
    const { bracketedPasteMode, applicationCursorKeysMode } = this.terminal.modes;
    const body = pasteable(text);
    const paste = body && bracketedPasteMode ? PASTE_START + body + PASTE_END : body;
    this.pty.write(paste + encodeKeys(keys, applicationCursorKeysMode));
  }

  read(request: ReadRequest): string {
    return readBuffer(this.terminal, request);
  }

  screen(): LiveScreen {
    return { text: this.read({ source: "detection" }), title: this.title, progress: this.progress };
  }

  setWorking(working: boolean): void {
    this.spinner.setWorking(working);
  }

  onAlternateScreen(): boolean {
    return this.terminal.buffer.active.type === "alternate";
  }

  /** Repaints the screen and its modes, then passes the output on. */
  attach(size: TerminalSize, write: Viewer["write"]): Viewer {
    const viewer: Viewer = { write, state: "live", decoder: new TextDecoder() };
    this.viewer = viewer;
    this.setSize(size);
    this.repaint(viewer, MAX_READ_LINES);
    return viewer;
  }

  /** What the attached terminal sent. */
  input(data: string): void {
    // The client may ask its terminal for focus reports that the program did not ask for.
    const asked = this.terminal.modes.sendFocusMode;
    this.pty.write(asked ? data : data.replaceAll("\x1b[I", "").replaceAll("\x1b[O", ""));
  }

  resize(size: TerminalSize): void {
    const { viewer } = this;
    this.setSize(size);
    // Terminals differ in how they reflow, and a shell does not redraw what is above its prompt.
    if (viewer?.state === "live") this.repaint(viewer, 0);
    else if (viewer) viewer.state = "stale";
  }

  filled(viewer: Viewer): void {
    if (viewer.state === "live") viewer.state = "full";
  }

  drained(viewer = this.viewer): void {
    if (!viewer || viewer !== this.viewer) return;
    if (viewer.state === "stale") this.repaint(viewer, 0);
    else viewer.state = "live";
  }

  detach(): void {
    this.viewer = undefined;
  }

  hangUp(): void {
    this.detach();
    this.pty.hangUp();
  }

  /** Puts a new pty under the same screen and viewer. @returns Its first process. */
  replace(request: TerminalRequest): number {
    const { cols: columns, rows } = this.terminal;
    this.pty.hangUp();
    // What the last program drew must not pass for the next one's screen.
    this.parse(Buffer.from(`\x18${RESET_MODES}\x1b[r${"\n".repeat(rows)}\x1b[H\x1b[J`));
    this.pty = this.openPty({ ...request, size: { columns, rows } });
    return this.pid;
  }

  private openPty(request: TerminalRequest): Pty {
    const pty: Pty = new Pty({
      ...request,
      spawn: this.options.spawn,
      onData: (data) => this.parse(data),
      onExit: (status) => this.terminal.write("", () => pty === this.pty && this.exited(status)),
    });
    return pty;
  }

  private exited(status: number): void {
    // A terminal that fell behind still gets the last words.
    this.drained();
    this.options.onExit(status);
  }

  private parse(data: Buffer): void {
    this.unparsed += data.length;
    if (this.unparsed > MAX_UNPARSED_BYTES) this.pty.pause();
    // After input xterm parses at once, where it would otherwise wake this process a second time.
    if (data.length < SMALL_OUTPUT_BYTES) this.terminal.input("");
    this.terminal.write(data, () => {
      this.unparsed -= data.length;
      // Passing output on only once it is parsed keeps it in step with repaints. A real terminal
      // that gets a query answers it, and knows its colours and key protocols better than xterm.
      if (!this.passOn(data) && this.answers) this.pty.write(this.answers);
      this.answers = "";
      if (this.unparsed === 0) this.pty.resume();
      this.spinner.output(data);
    });
  }

  private passOn(data: Buffer): boolean {
    const viewer = this.viewer;
    if (!viewer) return false;
    if (viewer.state !== "live") {
      viewer.state = "stale";
      return false;
    }
    if (!viewer.write(viewer.decoder.decode(data, { stream: true }))) viewer.state = "full";
    return true;
  }

  private repaint(viewer: Viewer, scrollback: number): void {
    const screen = this.serializer.serialize({ scrollback }) + this.modes.serialize();
    const title = this.title && `\x1b]2;${printable(this.title)}\x07`;
    viewer.decoder = new TextDecoder();
    viewer.state = viewer.write(BLANK_SLATE + screen + title) ? "live" : "full";
  }

  private setSize(size: TerminalSize): void {
    const fit = (side: number): number =>
      Math.min(Math.max(Math.trunc(side), 2), MAX_TERMINAL_SIDE);
    // A terminal whose size was never set reports zero.
    if (!(size.columns > 0 && size.rows > 0)) return;
    const [columns, rows] = [fit(size.columns), fit(size.rows)];
    this.terminal.resize(columns, rows);
    this.pty.resize({ columns, rows });
    this.options.onOutput();
  }
}
