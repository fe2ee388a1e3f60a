import type { Connection } from "@nagi/protocol/client";
import { type Config, describePrefix } from "@nagi/server/config";
import { messageOf } from "../../output/failure.js";
import type { Context } from "../context.js";
import type { Destination } from "../destination.js";
import { RESET_MODES } from "../terminal.js";
import { drawRow, keyBar } from "./key-bar.js";
import { answerKey } from "./pane-keys.js";
import { PaneOutput } from "./pane-output.js";
import { PrefixReader, type Typed } from "./prefix-reader.js";

const FLASH_MS = 3000;
/** After the prefix, it takes the prefix back. */
const ESCAPE = "\x1b";
/** How often to try again for a bar that could not be drawn. */
const REDRAW_MS = 500;
/** Well within the limit of a request line, however the text is escaped. */
const INPUT_PIECE = /.{1,16384}/gsu;
/** A server that is busy is not lost, and typing must not be dropped. */
const NO_LIMIT = { timeoutMs: Infinity };
const [SAVE_TITLE, RESTORE_TITLE] = ["\x1b[22;0t", "\x1b[23;0t"];

type Outcome = Destination | "detached" | "ended";

/** Passes bytes between the terminal and a pane of the embedded engine, until a key or its end. */
export async function streamPane(
  context: Context,
  connection: Connection,
  paneId: string,
  settings: Config["ui"],
  taken: boolean,
): Promise<Outcome> {
  const { board, terminal } = context;
  const prefix = describePrefix(settings.prefix);
  const reader = new PrefixReader(prefix);
  const paneRows = (): number => Math.max(1, terminal.size.rows - Number(settings.key_bar));
  const output = new PaneOutput(settings.key_bar ? paneRows() : undefined);
  let outcome: Outcome | undefined;
  let flash: string | undefined;
  let flashTimer: NodeJS.Timeout | undefined;
  let drawn = "";
  let unread = "";
  let keys = Promise.resolve();

  const barUpdate = (): string => {
    if (!(settings.key_bar || flash) || outcome) return "";
    output.damaged ||= output.cursorSaved;
    if (output.cursorSaved) return "";
    const { columns, rows } = terminal.size;
    const state = { prefix: prefix.label, armed: reader.armed, flash, taken };
    const bar = drawRow(keyBar(board, paneId, state, columns), rows);
    if (bar === drawn && !output.damaged) return "";
    output.damaged = false;
    drawn = bar;
    return bar;
  };
  const drawBar = (): void => terminal.write(barUpdate());
  const leave = (next: Outcome): void => {
    outcome ??= next;
    // Requests are answered in order, so what was typed before has arrived by then.
    connection.request("ping", {}).then(close, close);
  };
  const close = (): void => connection.close();
  const resize = (): void => {
    if (settings.key_bar) output.rows = paneRows();
    output.damaged = true;
    const size = { cols: terminal.size.columns, rows: paneRows() };
    connection.request("pane.resize", { pane_id: paneId, ...size }, NO_LIMIT).catch(ignore);
  };
  const say = (text?: string): void => {
    clearTimeout(flashTimer);
    if (outcome || !(text || flash)) return;
    flash = text;
    if (text) flashTimer = setTimeout(() => say(), FLASH_MS);
    // Without a bar the message lay on the pane's last row, which a resize paints again.
    else if (!settings.key_bar) resize();
    output.damaged = true;
    drawBar();
  };
  const take = async (typed: Typed): Promise<void> => {
    if (outcome) unread += "text" in typed ? typed.text : prefix.bytes + typed.command;
    else if ("text" in typed) {
      for (const [text] of typed.text.matchAll(INPUT_PIECE)) {
        connection.request("pane.send_text", { pane_id: paneId, text }, NO_LIMIT).catch(ignore);
      }
    } else if (typed.command === "d") leave("detached");
    else if (typed.command !== ESCAPE) {
      const answer = await answerKey(context, paneId, typed.command).catch((error: unknown) => ({
        say: messageOf(error),
      }));
      if ("say" in answer) say(answer.say);
      else leave(answer);
    }
  };

  terminal.take({
    input(input) {
      // What follows a key waits for it, and so reaches the pane that the key leads to.
      for (const typed of reader.read(input)) keys = keys.then(() => take(typed));
      if (reader.armed) say();
      drawBar();
    },
    resized: resize,
    // What was on the screen goes up into the scrollback, where the repaint would erase it.
    enter: SAVE_TITLE + "\n".repeat(terminal.size.rows - 1),
    undo: `${RESET_MODES}${RESTORE_TITLE}\x1b[H\x1b[J`,
  });
  board.on("change", drawBar);
  const redrawTimer = setInterval(() => output.damaged && drawBar(), REDRAW_MS);
  try {
    for await (const { event, data } of connection) {
      if (event === "pane_closed") break;
      if (event !== "pane_output") continue;
      const text = output.pass(data.text);
      terminal.write(output.damaged ? text + barUpdate() : text);
    }
    return outcome ?? "ended";
  } finally {
    outcome ??= "ended";
    clearTimeout(flashTimer);
    clearInterval(redrawTimer);
    board.off("change", drawBar);
    await keys;
    terminal.hold(unread);
    terminal.reset();
  }
}

/** The loop over the connection meets the same fault, and reports it. */
function ignore(): void {}
