import { constants, open } from "node:fs/promises";

const CHUNK_BYTES = 64 * 1024;
const MAX_LINE_BYTES = 8 * 1024 * 1024;
const MAX_READ_BYTES = 64 * 1024 * 1024;
const NEWLINE = 10;

/**
 * The whole lines of a file, last first. It passes over a last line that is still being written,
 * and ends at a line that is too long or too far back.
 */
export async function* lastLines(file: string): AsyncGenerator<string> {
  // Opening a pipe would otherwise wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = await handle.stat();
    /** The pieces of the line that is being gathered. There is none before the last newline. */
    let pieces: Buffer[] | undefined;
    let length = 0;
    for (let end = size; end > 0; end -= CHUNK_BYTES) {
      if (size - end >= MAX_READ_BYTES) return;
      const start = Math.max(0, end - CHUNK_BYTES);
      let { buffer: rest } = await handle.read(Buffer.alloc(end - start), 0, end - start, start);
      for (let at = rest.lastIndexOf(NEWLINE); at !== -1; at = rest.lastIndexOf(NEWLINE)) {
        if (pieces) yield Buffer.concat([rest.subarray(at + 1), ...pieces]).toString();
        [pieces, length, rest] = [[], 0, rest.subarray(0, at)];
      }
      pieces?.unshift(rest);
      length += rest.length;
      if (length > MAX_LINE_BYTES) return;
    }
    if (pieces) yield Buffer.concat(pieces).toString();
  } finally {
    await handle.close();
  }
}
