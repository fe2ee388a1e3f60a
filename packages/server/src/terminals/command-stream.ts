import { StringDecoder } from "node:string_decoder";
import type { Environment } from "@nagi/core";
import { Pty } from "./embedded/pty.js";
import type { AttachedTerminal, Attachment, TerminalSink, TerminalSize } from "./engine.js";

type Stream = Extract<Attachment, { kind: "stream" }>;

/** For a terminal on another machine: the command that it would run here runs on a pty instead. */
export async function asStream(
  attachment: Attachment,
  { PATH, HOME }: Environment,
): Promise<Stream> {
  if (attachment.kind === "stream") return attachment;
  const { spawn } = await import("@lydell/node-pty");
  const [program = "", ...args] = attachment.argv;
  // The output travels as UTF-8, whatever the locale here.
  const env = { PATH: PATH ?? "", HOME: HOME ?? "/", LANG: "C.UTF-8" };

  function open(size: TerminalSize, sink: TerminalSink): AttachedTerminal {
    const decoder = new StringDecoder();
    const pty: Pty = new Pty({
      ...{ spawn, command: [program, ...args], cwd: "/", env, size },
      onData: (data) => sink.write(decoder.write(data)) || pty.pause(),
      onExit: () => sink.end(),
    });
    return {
      input: (data) => pty.write(data),
      resize: (next) => pty.resize(next),
      drained: () => pty.resume(),
      detach: () => pty.hangUp(),
    };
  }
  return { kind: "stream", open };
}
