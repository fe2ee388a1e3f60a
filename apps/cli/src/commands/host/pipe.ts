import { createConnection, type Socket } from "node:net";
import * as wire from "@nagi/protocol/client";

/** The other end pings every few seconds. After this long its link is dead, whatever sshd thinks. */
const SILENCE_MS = 60_000;
const TOO_LONG = wire
  .encodeError("", { code: "request_too_large", message: "the answer is over 4 MiB" })
  .trimEnd();

/** Carries another machine's connections to this one's socket. It starts no server. */
export function pipe({ socketPath }: wire.NagiPaths): void {
  wire.checkSocketPath(socketPath);
  const { stdin, stdout } = process;
  const sockets = new Map<number, Socket>();
  const frames = new wire.LineSplitter(wire.MAX_FRAME_BYTES);
  const silence = setTimeout(() => process.exit(), SILENCE_MS);
  let lastChannel = 0;

  function open(channel: number): void {
    const lines = new wire.LineSplitter(wire.MAX_PIPE_LINE_BYTES);
    const socket = createConnection(socketPath)
      .on("data", (chunk) => {
        for (const each of lines.push(chunk)) {
          const line = each === wire.LINE_TOO_LONG ? TOO_LONG : each;
          if (!stdout.write(wire.encodeFrame({ channel, line }))) socket.pause();
        }
      })
      // The close that follows tells the other end.
      .on("error", () => {})
      .on("close", () => sockets.delete(channel) && stdout.write(wire.encodeFrame({ channel })));
    sockets.set(channel, socket);
    lastChannel = channel;
  }

  stdout.on("drain", () => {
    for (const socket of sockets.values()) socket.resume();
  });
  stdin.on("end", () => process.exit());
  stdin.on("data", (chunk: Buffer) => {
    silence.refresh();
    for (const text of frames.push(chunk)) {
      const frame = text === wire.LINE_TOO_LONG ? undefined : wire.parseFrame(text);
      if (!frame) continue;
      if (frame.channel > lastChannel) open(frame.channel);
      const socket = sockets.get(frame.channel);
      if (frame.line === undefined) socket?.destroy();
      else socket?.write(`${frame.line}\n`);
    }
  });
  // A login shell may have left a line unfinished.
  stdout.write(`\n${wire.PIPE_GREETING}\n`);
}
