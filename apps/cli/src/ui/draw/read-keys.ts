import { emitKeypressEvents, type Interface, type Key as NodeKey } from "node:readline";
import { PassThrough } from "node:stream";
import type { Key } from "./scene.js";

/** How long a lone Escape waits for the rest of a sequence. Node's own half second feels stuck. */
const ESCAPE_MS = 40;
/** Node takes this for a key, and the rest of the report for typing. */
const MOUSE_START = "\x1b[<";
/** By button and last letter. A click counts on release, so that nothing of it reaches a pane. */
const MOUSE: Record<string, string> = { "0m": "click", "64M": "wheelup", "65M": "wheeldown" };

/** Returns a function that takes terminal input. A paste is one key, so it can trigger nothing. */
export function readKeys(onKey: (key: Key) => void): (input: string) => void {
  const stream = new PassThrough();
  const emit = (key: Omit<Key, "at">): void => onKey({ ...key, at: performance.now() });
  let pasted: string | undefined;
  let mouse: string | undefined;
  emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  stream.on("keypress", (_: unknown, { name = "", sequence = "", ctrl, meta, shift }: NodeKey) => {
    if (name === "paste-start") {
      pasted = "";
    } else if (name === "paste-end") {
      emit({ name: "paste", text: pasted ?? "", raw: `\x1b[200~${pasted ?? ""}${sequence}` });
      pasted = undefined;
    } else if (pasted !== undefined) {
      pasted += sequence;
    } else if (sequence === MOUSE_START) {
      mouse = "";
    } else if (mouse !== undefined && /^[\d;]$/.test(sequence)) {
      mouse += sequence;
    } else if (mouse !== undefined) {
      const [button, , row] = mouse.split(";");
      const action = MOUSE[button + sequence];
      if (action) emit({ name: action, text: "", raw: "", row: Number(row) - 1 });
      mouse = undefined;
    } else if (/^\P{Cc}$/u.test(sequence)) {
      emit({ name: sequence, text: sequence, raw: sequence });
    } else {
      const alt = meta && name !== "escape";
      const modifiers = `${ctrl ? "ctrl+" : ""}${alt ? "alt+" : ""}${shift ? "shift+" : ""}`;
      emit({ name: modifiers + (name === "return" ? "enter" : name), text: "", raw: sequence });
    }
  });
  return (input) => stream.write(input);
}
