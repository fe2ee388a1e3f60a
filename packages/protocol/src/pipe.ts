// `nagi host pipe` carries many connections to one socket over its standard input and output.
// Each line is a connection's number, a space, and a line of the socket's own protocol. A number
// alone closes that connection. The caller opens one by using a number above all earlier ones.

/** The first line of `nagi host pipe`. A login shell may print others before it. */
export const PIPE_GREETING = "nagi-pipe 1";

/** The longest line of the protocol that a pipe carries. */
export const MAX_PIPE_LINE_BYTES: number = 4 * 1024 * 1024;

/** As {@link MAX_PIPE_LINE_BYTES}, with the number before it. */
export const MAX_FRAME_BYTES: number = MAX_PIPE_LINE_BYTES + 16;

export interface Frame {
  channel: number;
  /** Without its newline. Absent when the connection ends. */
  line?: string;
}

export function encodeFrame({ channel, line }: Frame): string {
  return line === undefined ? `${channel}\n` : `${channel} ${line}\n`;
}

/** `undefined` for a line that is no frame. */
export function parseFrame(text: string): Frame | undefined {
  const [start, digits] = /^(\d{1,15})(?: |$)/.exec(text) ?? [];
  if (start === undefined) return undefined;
  return { channel: Number(digits), line: text.slice(start.length) || undefined };
}
