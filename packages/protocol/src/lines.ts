import { MAX_REQUEST_BYTES } from "./constants.js";

const NEWLINE = 0x0a;

/** Stands in for a line that passed the limit. */
export const LINE_TOO_LONG: unique symbol = Symbol("line too long");

export type Line = string | typeof LINE_TOO_LONG;

/**
 * Cuts a byte stream into lines, holding at most `maxBytes`. A longer line yields `LINE_TOO_LONG`
 * as soon as it passes the limit, and the rest of it is skipped. Blank lines yield nothing.
 */
export class LineSplitter {
  readonly #maxBytes: number;
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes: number = MAX_REQUEST_BYTES) {
    this.#maxBytes = maxBytes;
  }

  /** True while a line has begun and not ended. */
  get midLine(): boolean {
    return this.#bytes > 0;
  }

  /** Returns the lines that `chunk` completes. */
  push(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      const wasWithinLimit = this.#bytes <= this.#maxBytes;
      this.#bytes += end - start;
      if (this.#bytes <= this.#maxBytes) {
        this.#parts.push(chunk.subarray(start, end));
      } else if (wasWithinLimit) {
        this.#parts = [];
        lines.push(LINE_TOO_LONG);
      }
      if (newline !== -1) lines.push(...this.end());
      start = end + 1;
    }
    return lines;
  }

  /** Ends the current line. Call it when the stream ends, for a last line with no newline. */
  end(): string[] {
    const line = Buffer.concat(this.#parts).toString().trim();
    this.#parts = [];
    this.#bytes = 0;
    return line === "" ? [] : [line];
  }
}
