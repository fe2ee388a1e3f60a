import type { IFunctionIdentifier, Terminal } from "@xterm/headless";

/** Cursor visibility, the mouse encodings, alternate scroll and colour-scheme reports. */
const PRIVATE_MODES = new Set([25, 1005, 1006, 1007, 1015, 1016, 2031]);
const MAX_KEYBOARD_STACK = 16;

/** Follows the modes that xterm's serializer leaves out, so that a repaint can restore them. */
export class ExtraModes {
  /** The last sequence that set each mode. */
  private readonly sequences = new Map<string, string>();
  /** Flags of the kitty keyboard protocol, which has a stack for each of the two screens. */
  private keyboard = { normal: [] as number[], alternate: [] as number[] };
  private margins: [number, number] | undefined;

  constructor(private readonly terminal: Terminal) {
    for (const final of ["h", "l"]) {
      this.observe({ prefix: "?", final }, (modes) => {
        for (const mode of modes.filter((each) => PRIVATE_MODES.has(each))) {
          this.sequences.set(`?${mode}`, `\x1b[?${mode}${final}`);
        }
      });
    }
    this.observe({ prefix: ">", final: "m" }, ([resource, level = 0]) => {
      if (resource === 4) this.sequences.set("otherKeys", `\x1b[>4;${level}m`);
    });
    this.observe({ intermediates: " ", final: "q" }, ([shape = 0]) => {
      this.sequences.set("cursorShape", `\x1b[${shape} q`);
    });
    this.observe({ final: "r" }, ([top, bottom]) => {
      this.margins = bottom || (top ?? 0) > 1 ? [top || 1, bottom || terminal.rows] : undefined;
    });
    this.observe({ prefix: ">", final: "u" }, ([flags = 0]) => {
      if (this.stack.push(flags) > MAX_KEYBOARD_STACK) this.stack.shift();
    });
    this.observe({ prefix: "<", final: "u" }, ([count]) => this.stack.splice(-(count || 1)));
    this.observe({ prefix: "=", final: "u" }, ([flags = 0, how]) => {
      const current = this.stack.pop() ?? 0;
      this.stack.push(how === 2 ? current | flags : how === 3 ? current & ~flags : flags);
    });
    terminal.parser.registerEscHandler({ final: "c" }, () => {
      this.sequences.clear();
      this.keyboard = { normal: [], alternate: [] };
      this.margins = undefined;
      return false;
    });
    terminal.onResize(() => {
      this.margins = undefined;
    });
    terminal.buffer.onBufferChange(() => {
      this.margins = undefined;
    });
  }

  /** To follow the serialized screen. It ends by placing the cursor, which margins move. */
  serialize(): string {
    const { cursorX, cursorY } = this.terminal.buffer.active;
    const origin = this.terminal.modes.originMode ? (this.margins?.[0] ?? 1) : 1;
    return [
      ...this.sequences.values(),
      ...this.stack.map((flags) => `\x1b[>${flags}u`),
      this.margins ? `\x1b[${this.margins.join(";")}r` : "",
      `\x1b[${cursorY + 2 - origin};${cursorX + 1}H`,
    ].join("");
  }

  private get stack(): number[] {
    return this.keyboard[this.terminal.buffer.active.type];
  }

  private observe(id: IFunctionIdentifier, see: (parameters: number[]) => unknown): void {
    this.terminal.parser.registerCsiHandler(id, (parameters) => {
      see(parameters.filter((each) => typeof each === "number"));
      // xterm's own handler still has to run.
      return false;
    });
  }
}
