import { emitKeypressEvents, type Interface, type Key as NodeKey } from "node:readline";
import { PassThrough } from "node:stream";
import type { Key } from "./scene.js";

/** How long a lone Escape waits for the rest of a sequence. Node's own half second feels stuck. */
const ESCAPE_MS = 40;

/** Returns a function that takes terminal input. A paste is one key, so it can trigger nothing. */
export function readKeys(onKey: (key: Key) => void): (input: string) => void {
  const stream = new PassThrough();
  let pasted: string | undefined;
  emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  stream.on("keypress", (_: unknown, { name = "", sequence = "", ctrl, meta, shift }: NodeKey) => {
    if (name === "paste-start") {
      pasted = "";
    } else if (name === "paste-end") {
      const text = (pasted ?? "").replace(/\p{Cc}+/gu, " ").trim();
      onKey({ name: "paste", text, raw: `\x1b[200~${pasted ?? ""}${sequence}` });
      pasted = undefined;
    } else if (pasted !== undefined) {
      pasted += sequence;
    } else if (/^\P{Cc}$/u.test(sequence)) {
      onKey({ name: sequence, text: sequence, raw: sequence });
    } else {
      const alt = meta && name !== "escape";
      const modifiers = `${ctrl ? "ctrl+" : ""}${alt ? "alt+" : ""}${shift ? "shift+" : ""}`;
      onKey({ name: modifiers + (name === "return" ? "enter" : name), text: "", raw: sequence });
    }
  });
  return (input) => stream.write(input);
}
