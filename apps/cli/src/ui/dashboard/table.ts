import { standingOf } from "@nagi/protocol/client";
import { timeSince } from "../../output/time.js";
import type { Outbox } from "../outbox.js";
import { outsideOf, stateLabelOf, tokensOf, willNotResume } from "../pane-facts.js";
import {
  clip,
  clipStart,
  fit,
  gap,
  joined,
  type Line,
  type Span,
  span,
  spread,
  widthOf,
} from "../text.js";
import { ACCENT, BAD, BOLD, FAINT, listRow, MUTED, NO_RESUME, symbol, WARNING } from "../theme.js";
import type { RowList } from "./row-list.js";
import { type LeftRow, type PaneRow, type Row, waits } from "./rows.js";

/** Narrower than this, the place gives way to what the agent says. The preview still names it. */
const WIDTH_FOR_PLACE = 76;

interface Column {
  /** The share of the width that it may take. */
  share: number;
  /** The text that its cells show. */
  field: "name" | "agent" | "place";
  cell(row: Row, limit: number): Line;
}

const NAME: Column = {
  share: 0.2,
  field: "name",
  cell: (row) => [span(row.name, waits(row) ? BOLD : row.pane?.agent ? {} : MUTED)],
};
const AGENT: Column = { share: 0.18, field: "agent", cell: ({ agent }) => [span(agent, MUTED)] };
const PLACE: Column = {
  share: 0.18,
  field: "place",
  cell({ place }, limit): Line {
    const text = span(place, ACCENT);
    return [/^[~/]/.test(place) ? clipStart(text, limit) : text];
  },
};

/** The list of rows. It scrolls only as far as it must to show the selected one. */
export class Table {
  #top = 0;
  #shown: (Row | undefined)[] = [];

  constructor(
    private readonly list: RowList,
    private readonly outbox: Pick<Outbox, "for">,
  ) {}

  get height(): number {
    return this.#shown.length;
  }

  /** What was last drawn on a line. */
  rowAt(line: number): Row | undefined {
    return this.#shown[line];
  }

  view(width: number, height: number): Line[] {
    const { slots, selected, rows } = this.list;
    const at = slots.findIndex((slot) => "id" in slot && slot.id === selected?.id);
    const first = "heading" in (slots[at - 1] ?? {}) ? at - 1 : at;
    this.#top = Math.max(0, at - height + 1, Math.min(this.#top, first, slots.length - height));
    const shown = slots.slice(this.#top, this.#top + height);
    this.#shown = shown.map((slot) => ("id" in slot ? slot.row : undefined));

    const columns = [NAME, AGENT, ...(width >= WIDTH_FOR_PLACE ? [PLACE] : [])].map((column) => {
      const limit = Math.floor(width * column.share);
      const texts = [...new Set(rows.map((row) => row[column.field]))];
      const widest = Math.max(...texts.map((text) => span(text).width));
      return (row: Row): Line => [...fit(column.cell(row, limit), Math.min(limit, widest)), gap(2)];
    });
    const marked = rows.some(({ pane }) => willNotResume(pane));
    const draw = (row: Row): Line => {
      const { pane, since } = row;
      const start = [
        symbolOf(row),
        gap(1),
        ...columns.flatMap((cell) => cell(row)),
        span((since ? timeSince(since) : "").padStart(3), MUTED),
        ...(marked ? [span(willNotResume(pane) ? ` ${NO_RESUME}` : "  ", WARNING)] : []),
        gap(2),
      ];
      const room = width - widthOf(start) - 3;
      const about = row.left ? leftWords(row) : this.#about(row, room);
      return listRow([...start, ...clip(about, room)], row.id === selected?.id, width);
    };
    const count = (from: number, to?: number): number =>
      slots.slice(from, to).filter((slot) => "id" in slot).length;
    const hidden = [count(0, this.#top), count(this.#top + height)];
    return shown.map((slot, line) => {
      const drawn = "id" in slot ? slot.row && draw(slot.row) : [span(` ${slot.heading}`, FAINT)];
      const arrow = line === 0 ? 0 : line === height - 1 ? 1 : -1;
      if (!hidden[arrow]) return drawn ?? [];
      return spread(drawn ?? [], [span(` ${"↑↓"[arrow]}${hidden[arrow]} `, MUTED)], width);
    });
  }

  /** What was reported about it, and what it says. Tokens keep up to a third of the room. */
  #about(row: PaneRow, room: number): Line {
    const { pane } = row;
    const [unsent] = this.outbox.for(row.id);
    const note = unsent?.connection ? "prompt waiting" : unsent?.reason ? "not sent" : "draft";
    const parts = [
      [span(unsent ? note : "", WARNING)],
      [span(pane.unread && row.need === "working" ? "unread" : "", BOLD)],
      [span(stateLabelOf(pane) ?? "", { color: symbol(standingOf(pane)).color })],
      [span(pane.title ?? "")],
      words(row),
      [span(pane.blind_spot ?? outsideOf(pane) ?? "", FAINT)],
    ];
    const text = joined(parts, span(" · ", MUTED));
    const tokens = clip(tokensOf(pane), Math.max(Math.floor(room / 3), room - widthOf(text) - 2));
    return joined(
      [clip(text, room - (tokens.length > 0 ? widthOf(tokens) + 2 : 0)), tokens],
      gap(2),
    );
  }
}

function symbolOf({ pane, left, need }: Row): Span {
  if (left || need === "exited" || need === "stale") return symbol(need);
  return pane.agent ? symbol(standingOf(pane)) : gap(1);
}

function leftWords({ name, need, left }: LeftRow): Line {
  if (need === "held") return [span("Held. Enter shows why", WARNING)];
  const topic = span(left.topic && left.topic !== name ? ` · ${left.topic}` : "", MUTED);
  return [span("Exited. Enter resumes", need === "exited" ? BAD : MUTED), topic];
}

function words(row: PaneRow): Line {
  const { summary, message, title, terminal_title = "" } = row.pane;
  const standing = standingOf(row.pane);
  if (row.need === "stale") return [span("Stale: its host cannot be reached", MUTED)];
  if (standing === "interrupted") return [span("Interrupted. C continues", WARNING)];
  if (standing === "exited") return [span("Exited in the middle of a turn", BAD)];
  if (standing === "working" && summary) return [span(`› ${summary}`, MUTED)];
  const said = summary ?? message;
  if (said) return [span(said, standing === "failed" ? BAD : waits(row) ? {} : MUTED)];
  // Agents put a moving symbol before their terminal title.
  return title ? [] : [span(terminal_title.replace(/^[\p{So}·*] /u, ""), MUTED)];
}
