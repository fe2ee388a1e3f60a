import { type IPty, type IPtyForkOptions, spawn } from "@lydell/node-pty";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm, { type Terminal } from "@xterm/headless";

/** A command on a terminal that can be typed at and looked at. */
export class UserTerminal {
  readonly screen: Terminal;
  readonly pty: IPty;

  constructor(
    [program = "", ...args]: readonly string[],
    cols: number,
    rows: number,
    options: Pick<IPtyForkOptions, "cwd" | "env"> = {},
  ) {
    this.screen = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    this.screen.loadAddon(new Unicode11Addon());
    this.screen.unicode.activeVersion = "11";
    this.pty = spawn(program, args, { name: "xterm-256color", cols, rows, ...options });
    this.pty.onData((data) => this.screen.write(data));
    this.screen.onData((answer) => this.pty.write(answer));
  }

  get text(): string {
    const buffer = this.screen.buffer.active;
    const row = (_: unknown, y: number): string =>
      buffer.getLine(buffer.baseY + y)?.translateToString(true) ?? "";
    return Array.from({ length: this.screen.rows }, row).join("\n");
  }
}
