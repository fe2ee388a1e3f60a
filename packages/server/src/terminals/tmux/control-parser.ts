export type ControlMessage =
  /** The answer to one of our commands. */
  | { type: "reply"; ok: boolean; lines: string[] }
  /** The answer to a command that we did not send, such as the attach itself or a hook. */
  | { type: "aside"; ok: boolean; lines: string[] }
  /** `data` is as tmux sent it: one character per byte, control bytes as `\ooo`. */
  | { type: "output"; pane: string; data: string }
  | { type: "notification"; name: string; argument: string };

/** Far above the longest line that tmux prints. The rest of such a line is dropped. */
const MAX_LINE_BYTES = 4 * 1024 * 1024;

/** Turns the bytes of a tmux control connection, cut anywhere, into messages. */
export class ControlParser {
  private partial = "";
  private block: { guard: string; lines: string[] } | undefined;

  push(chunk: Buffer): ControlMessage[] {
    const lines = chunk.toString("latin1").split("\n");
    lines[0] = (this.partial + lines[0]).slice(0, MAX_LINE_BYTES);
    this.partial = lines.pop() ?? "";
    return lines.flatMap((line) => this.parseLine(line) ?? []);
  }

  private parseLine(line: string): ControlMessage | undefined {
    if (this.block) {
      // Captured screens are not escaped, so only the exact guard ends a block.
      const { guard, lines } = this.block;
      const ok = line === `%end ${guard}`;
      if (!ok && line !== `%error ${guard}`) {
        lines.push(Buffer.from(line, "latin1").toString());
        return undefined;
      }
      this.block = undefined;
      return { type: guard.endsWith(" 1") ? "reply" : "aside", ok, lines };
    }

    const guard = /^%begin (\d+ \d+ \d+)$/.exec(line)?.[1];
    if (guard) {
      this.block = { guard, lines: [] };
      return undefined;
    }
    const output = /^%extended-output (%\d+) [^:]*: /.exec(line);
    if (output?.[1]) return { type: "output", pane: output[1], data: line.slice(output[0].length) };
    const [, name, argument = ""] = /^%([a-z-]+)(?: (.*))?$/s.exec(line) ?? [];
    return name ? { type: "notification", name, argument } : undefined;
  }
}
