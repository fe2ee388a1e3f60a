import type { Connection } from "@nagi/protocol/client";
import { type Config, describePrefix } from "@nagi/server/config";
import type { Context, Place } from "../place.js";
import { RESET_MODES } from "../terminal.js";
import { drawRow, keyBar } from "./key-bar.js";
import { PaneOutput } from "./pane-output.js";
import { PrefixReader } from "./prefix-reader.js";

const FLASH_MS = 2500;
/** How often to try again for a bar that could not be drawn. */
const REDRAW_MS = 500;
/** Well within the limit of a request line, however the text is escaped. */
const INPUT_PIECE = /.{1,16384}/gsu;
/** A server that is busy is not lost, and typing must not be dropped. */
const NO_LIMIT = { timeoutMs: Infinity };
const [SAVE_TITLE, RESTORE_TITLE] = ["\x1b[22;0t", "\x1b[23;0t"];

type Outcome = Place | "detached" | "ended";

/** Passes bytes between the terminal and a pane of the embedded engine, until a key or its end. */
export async function streamPane(
  { board, client, terminal }: Context,
  connection: Connection,
  paneId: string,
  settings: Config["ui"],
): Promise<Outcome> {
  const prefix = describePrefix(settings.prefix);
  const reader = new PrefixReader(prefix);
  const paneRows = (): number => Math.max(1, terminal.size.rows - Number(settings.key_bar));
  const output = new PaneOutput(settings.key_bar ? paneRows() : undefined);
  const here: Place = { to: "pane", paneId };
  let outcome: Outcome | undefined;
  let flash: string | undefined;
  let flashTimer: NodeJS.Timeout | undefined;
  let drawn = "";
  let unread = "";

  const barUpdate = (): string => {
    if (!settings.key_bar || outcome) return "";
    output.damaged ||= output.cursorSaved;
    if (output.cursorSaved) return "";
    const { columns, rows } = terminal.size;
    const state = { prefix: prefix.label, armed: reader.armed, flash };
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
  const goToNext = async (): Promise<void> => {
    const { agent } = await client.request("agent.focus_next", {});
    if (agent && agent.pane_id !== paneId) return leave({ to: "pane", paneId: agent.pane_id });
    flash = "No agent needs attention.";
    drawBar();
    clearTimeout(flashTimer);
    flashTimer = setTimeout(() => {
      flash = undefined;
      drawBar();
    }, FLASH_MS);
  };
  const commands = new Map<string, () => void>([
    ["a", () => leave({ to: "dashboard", select: paneId })],
    ["s", () => leave({ to: "settings", back: here })],
    ["n", () => void goToNext().catch(ignore)],
    ["d", () => leave("detached")],
  ]);

  terminal.take({
    input(input) {
      for (const typed of reader.read(input)) {
        if (outcome) unread += "text" in typed ? typed.text : prefix.bytes + typed.command;
        else if ("command" in typed) commands.get(typed.command)?.();
        else {
          for (const [text] of typed.text.matchAll(INPUT_PIECE)) {
            connection.request("pane.send_text", { pane_id: paneId, text }, NO_LIMIT).catch(ignore);
          }
        }
      }
      drawBar();
    },
    resized() {
      if (settings.key_bar) output.rows = paneRows();
      const size = { cols: terminal.size.columns, rows: paneRows() };
      connection.request("pane.resize", { pane_id: paneId, ...size }, NO_LIMIT).catch(ignore);
    },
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
    terminal.hold(unread);
    terminal.reset();
  }
}

/** The loop over the connection meets the same fault, and reports it. */
function ignore(): void {}
