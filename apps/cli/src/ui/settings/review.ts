import type { FileOutcome } from "@nagi/core";
import { structuredPatch } from "diff";
import type { Verb } from "../../commands/integration/describe.js";
import { type Key, move, type Page } from "../draw/scene.js";
import { gap, type Line, paragraph, type Style, span, spread, tilde } from "../text.js";
import { BAD, BOLD, FAINT, GOOD, KEY, MUTED, WARNING } from "../theme.js";
import { attempt, type Entry, type Outcome } from "./entries.js";

/** The diff of a change that has not been made yet. */
export class Review {
  #top = 0;
  #height = 1;
  #laidOut: { width: number; lines: Line[] } | undefined;

  static async of(entries: readonly Entry[], verb: Verb): Promise<Review> {
    const outcomes = await Promise.all(entries.map((entry) => attempt(entry, verb, true)));
    return new Review(entries, verb, outcomes);
  }

  private constructor(
    readonly entries: readonly Entry[],
    readonly verb: Verb,
    readonly outcomes: readonly Outcome[],
  ) {}

  scroll({ name }: Key): void {
    const positions = (this.#laidOut?.lines.length ?? 0) - this.#height + 1;
    const key = name === " " ? "pagedown" : name;
    this.#top = move(key, this.#top, positions, this.#height - 1) ?? this.#top;
  }

  view(width: number): Page {
    if (this.#laidOut?.width !== width) this.#laidOut = { width, lines: this.#lines(width) };
    const { lines } = this.#laidOut;
    const action = this.verb === "install" ? "install" : "remove";
    const names = this.entries.map(({ title }) => title).join(", ");
    const title = span(` ${action === "install" ? "Install for" : "Remove from"} ${names}`, BOLD);
    return {
      header: spread(
        [span(" nagi ", KEY), title],
        [span("  nothing is changed yet ", MUTED)],
        width,
      ),
      body: (height) => {
        this.#height = height;
        const shown = lines.slice(this.#top, this.#top + height);
        const below = lines.length - this.#top - height;
        return below > 0
          ? [...shown.slice(0, -1), [span(` ↓ ${below + 1} more lines`, MUTED)]]
          : shown;
      },
      hints: [
        ["Enter", action],
        ["↑↓", "scroll"],
        ["Space", "page"],
        ["Esc", "cancel"],
      ],
    };
  }

  /** The user's own files come first: they matter most, and Nagi's are long. */
  #lines(width: number): Line[] {
    const said = (text: string, style: Style): Line[] => paragraph(tilde(text), width, style);
    const files = this.outcomes
      .flatMap((outcome) => ("report" in outcome ? outcome.report.files : []))
      .filter(({ before, after }) => before !== after)
      .sort((a, b) => Number(a.owned) - Number(b.owned));
    const cautions = this.outcomes.flatMap((outcome) =>
      "error" in outcome
        ? said(outcome.error, BAD)
        : outcome.report.warnings.flatMap((warning) => said(warning, WARNING)),
    );
    return [
      ...(cautions.length > 0 ? [...cautions, []] : []),
      ...files.flatMap((file) => said(`${actionOn(file).padEnd(6)} ${file.path}`, {})),
      ...files.flatMap((file) => [[], ...said(file.path, BOLD), ...diffLines(file, width)]),
    ];
  }
}

function actionOn({ before, after }: FileOutcome): string {
  if (before === undefined) return "create";
  return after === undefined ? "delete" : "edit";
}

function diffLines({ before = "", after = "" }: FileOutcome, width: number): Line[] {
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: 2 });
  return hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? [[span("   …", FAINT)]] : []),
    ...lines
      .filter((line) => !line.startsWith("\\"))
      .flatMap((line) => {
        const mark = line.charAt(0);
        const style = { "+": GOOD, "-": BAD }[mark] ?? MUTED;
        const text = line.slice(1).replace(/\r$/, "").replaceAll("\t", "  ");
        // A long line is wrapped and not cut, so that all of a hook's command can be read.
        const rows = paragraph(text || " ", width - 3, style, 0);
        return rows.map((row, at) => [gap(1), span(at === 0 ? `${mark} ` : "  ", style), ...row]);
      }),
  ]);
}
