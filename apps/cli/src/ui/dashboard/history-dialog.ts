import type { HistoryEntry } from "@nagi/protocol/client";
import { messageOf } from "../../output/failure.js";
import { timeSince } from "../../output/time.js";
import { move, type Page, type Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { agentOf, pastPlaceOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";
import {
  clipStart,
  firstVisible,
  fit,
  gap,
  hasWords,
  type Line,
  paragraph,
  span,
  tilde,
} from "../text.js";
import { ACCENT, BOLD, FAINT, GOOD, KEY, listRow, MUTED } from "../theme.js";
import type { Dialog } from "./dialogs.js";
import { conversationRows } from "./preview-text.js";
import { resume } from "./resume.js";

/** The rule, the directory and the facts of the selected conversation. */
const DETAIL_ROWS = 4;
const MOVES = /^(wheel)?(up|down)$|^page/;

/** Lists past conversations, narrows them as the user types, and resumes the chosen one. */
export function historyDialog(stage: Stage, cancelled: () => void = () => {}): Dialog {
  const field = new TextField();
  let all: HistoryEntry[] = [];
  let found = all;
  let ifEmpty = "Reading the history…";
  let at = 0;
  let shown: HistoryEntry[] = [];

  const narrow = (): void => {
    const words = field.text;
    found = all.filter((each) =>
      hasWords([each.topic, each.name, tilde(each.cwd), each.branch, agentOf(each)], words),
    );
    at = 0;
  };
  const loading = stage.client
    .request("history.list", {}, PATIENT)
    .then(({ conversations }) => {
      all = conversations;
      narrow();
      return all.length > 0 ? "No conversation fits." : "The history is empty.";
    }, messageOf)
    .then((text) => {
      ifEmpty = text;
      stage.redraw();
    });

  const body = (width: number, height: number): Line[] => {
    const selected = found[at];
    const room = Math.max(1, height - DETAIL_ROWS);
    const first = firstVisible(at, found.length, room);
    shown = found.slice(first, first + room);
    if (!selected) return paragraph(ifEmpty, width, MUTED);
    const rows = table(shown, width).map((row, line) => listRow(row, first + line === at, width));
    const directory = [gap(1), clipStart(span(tilde(selected.cwd), MUTED), width - 2)];
    const rule = [span("─".repeat(width), FAINT)];
    return [...rows, rule, directory, ...conversationRows(selected, width)];
  };

  return {
    view: (width): Partial<Page> => ({
      header: [span(" nagi ", KEY), span(" History ", BOLD), span(count(found, all), MUTED)],
      body: (height) => body(width, height),
      footer: [[span(" Find: ", BOLD), ...field.view(width - 8)]],
      hints: [
        ["↑↓", "choose"],
        ["Enter", found[at]?.state === "running" ? "open" : "resume"],
        ["Esc", "cancel"],
      ],
    }),
    async press(key): Promise<Dialog | boolean> {
      const { name, row = -1 } = key;
      const { text } = field;
      const clicked = shown[row];
      if (name === "escape") cancelled();
      else if (name === "click") at = clicked ? found.indexOf(clicked) : at;
      else if (MOVES.test(name)) at = move(name.replace("wheel", ""), at, found.length) ?? at;
      else if (name !== "enter") field.press(key);
      else {
        await loading;
        const entry = found[at];
        const held = entry && (await resume(stage, entry));
        return held ?? false;
      }
      if (field.text !== text) narrow();
      return name === "escape";
    },
  };
}

function count(found: readonly unknown[], all: readonly unknown[]): string {
  return found.length === all.length ? ` ${all.length}` : ` ${found.length} of ${all.length}`;
}

function table(entries: readonly HistoryEntry[], width: number): Line[] {
  const cells = entries.map((entry) => [
    entry.state === "running"
      ? span("running", GOOD)
      : span(`${timeSince(entry.active_at_ms)} ago`, MUTED),
    span(agentOf(entry), MUTED),
    span(entry.name ?? "", BOLD),
    span(pastPlaceOf(entry), ACCENT),
  ]);
  const widthAt = (column: number): number =>
    Math.min(
      Math.max(7, Math.floor(width / 6)),
      Math.max(...cells.map((row) => row[column]?.width ?? 0)),
    );
  const widths = [0, 1, 2, 3].map(widthAt);
  return cells.map((row, line) => [
    ...row.flatMap((cell, column) =>
      widths[column] ? [...fit([cell], widths[column]), gap(2)] : [],
    ),
    span(entries[line]?.topic ?? ""),
  ]);
}
