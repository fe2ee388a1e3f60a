import type { Question } from "@nagi/protocol/client";
import type { Stage } from "../draw/scene.js";
import { Scroll, scrollStep } from "../draw/scroll.js";
import { notSent } from "../outbox.js";
import { clip, gap, type Line, paragraph, tilde } from "../text.js";
import { MUTED, WARNING } from "../theme.js";
import * as text from "./preview-text.js";
import { Reader } from "./reader.js";
import type { LeftRow, PaneRow, Row } from "./rows.js";

/** Notes above a question or answer leave it this many rows. */
const LEAST_TEXT = 3;

/** The question that was last drawn. Times are those of `performance.now()`. */
export interface Shown {
  rowId: string;
  question: Question;
  since: number;
  /** When the last of its rows came on screen. */
  wholeSince?: number;
}

/** The selected agent's question or answer, else its screen. */
export class Preview {
  shown: Shown | undefined;
  /** The user has asked for the screen in place of the question or answer. */
  showsScreen = false;
  #reader: Reader | undefined;
  #scroll: { about: string; rows: Scroll } | undefined;
  /** How far the screen is scrolled back from its end. */
  #back = 0;
  #page = 1;

  constructor(private readonly stage: Stage) {}

  refresh(row: Row): void {
    const reader = this.#readerOf(row);
    if (row.need === "stale") return;
    if (row.left) {
      if (row.pane) void reader.readScreen();
      return;
    }
    void reader.readTurn(row.pane);
    void reader.readCaution(row.pane);
    if (this.#kind(row, reader) === "screen") void reader.readScreen();
  }

  /** Takes a key if it is one that scrolls. */
  scroll(name: string): boolean {
    const rows = scrollStep(name, this.#page);
    if (rows === undefined) return false;
    if (this.#scroll) this.#scroll.rows.move(rows);
    else this.#back = Math.max(0, this.#back - rows);
    return true;
  }

  view(row: Row, width: number, height: number): Line[] {
    if (row.left) return this.#left(row, width, height);
    if (row.need === "stale") return this.#stale(row, width);
    const { pane } = row;
    const reader = this.#readerOf(row);
    const kind = this.#kind(row, reader);
    const { question, answerable } = pane;
    const elsewhere = pane.place === "terminal" ? text.OUT_OF_REACH : text.NOT_ANSWERABLE;
    const limit = question?.truncated ? text.CUT_SHORT : answerable ? "" : elsewhere;
    const bottom = pane.agent_status === "blocked" ? paragraph(limit, width, WARNING) : [];
    const unsent = this.stage.outbox.for(row.id).find(({ reason }) => reason);
    const notes = [
      // A question's row for it is there from the start, so that the question does not shift.
      ...(reader.turn?.prompt || kind === "question"
        ? [text.promptLine(reader.turn?.prompt, width)]
        : []),
      ...paragraph(
        unsent ? `${notSent(unsent)}: ${unsent.reason}. p edits it.` : "",
        width,
        WARNING,
      ),
      ...text.reported(pane, width),
      ...paragraph(pane.blind_spot ?? "", width, MUTED),
      ...paragraph(kind === "question" ? "" : tilde(reader.caution), width, WARNING),
    ];
    const spare = Math.max(0, height - 1 - bottom.length - LEAST_TEXT);
    const top = [text.heading(row, width), ...notes.slice(0, spare)];
    const room = Math.max(0, height - top.length - bottom.length);
    this.#page = Math.max(1, room - 1);

    if (kind === "question" && question) {
      return [...top, ...this.#question(row, question, width, room), ...bottom];
    }
    this.shown = undefined;
    if (kind === "screen") return [...top, ...this.#screen(reader, width, room), ...bottom];
    const turn = reader.turn ?? { answer: pane.summary };
    const about = `${width} ${turn.error} ${turn.answer}`;
    return [...top, ...this.#scrolled(about, text.turnRows(turn, width)).view(room)];
  }

  /** Below the conversation is what its agent left on the screen, which may say why it went. */
  #left(row: LeftRow, width: number, height: number): Line[] {
    const top = [text.heading(row, width), ...text.conversationRows(row.left, width), []];
    const room = Math.max(0, height - top.length);
    this.shown = undefined;
    this.#page = Math.max(1, room - 1);
    return [...top, ...this.#screen(this.#readerOf(row), width, room)];
  }

  /** What was read before the link was lost is dropped, since it may no longer hold. */
  #stale(row: PaneRow, width: number): Line[] {
    const host = this.stage.board.hosts.find(({ name }) => name === row.pane.host);
    this.shown = undefined;
    this.#reader = undefined;
    return [text.heading(row, width), ...paragraph(host?.problem ?? "", width, WARNING)];
  }

  #kind({ pane }: PaneRow, { turn }: Reader): "question" | "turn" | "screen" {
    if (this.showsScreen) return "screen";
    if (pane.question) return "question";
    if (pane.agent_status === "blocked" || pane.agent_status === "working") return "screen";
    const words = turn === undefined ? pane.summary : turn?.answer || turn?.error;
    return words ? "turn" : "screen";
  }

  #readerOf({ id }: Row): Reader {
    if (this.#reader?.paneId === id) return this.#reader;
    this.#reader = new Reader(this.stage, id);
    this.#scroll = undefined;
    this.#back = 0;
    return this.#reader;
  }

  #scrolled(about: string, rows: Iterator<Line>): Scroll {
    if (this.#scroll?.about !== about) this.#scroll = { about, rows: new Scroll(rows) };
    return this.#scroll.rows;
  }

  #question({ id }: Row, question: Question, width: number, height: number): Line[] {
    const now = performance.now();
    const facts = JSON.stringify(question);
    const scroll = this.#scrolled(`${width} ${facts}`, text.questionRows(question, width));
    const rows = scroll.view(height);
    if (this.shown?.rowId !== id || JSON.stringify(this.shown.question) !== facts) {
      this.shown = { rowId: id, question, since: now };
    }
    if (scroll.shownWhole) this.shown.wholeSince ??= now;
    if (height === 0) this.shown = undefined;
    return rows;
  }

  #screen({ screen }: Reader, width: number, height: number): Line[] {
    const rows = text.screenRows(screen, height);
    this.#scroll = undefined;
    this.#back = Math.max(0, Math.min(this.#back, rows.length - height));
    const end = rows.length - this.#back;
    const shown = rows.slice(Math.max(0, end - height), end);
    return shown.map((line) => clip([gap(1), ...line], width, ""));
  }
}
