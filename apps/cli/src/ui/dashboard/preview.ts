import type { PaneInfo } from "@nagi/protocol/client";
import type { Stage } from "../draw/scene.js";
import { directoryOf, nameOf, summaryOf } from "../pane-facts.js";
import {
  clip,
  clipStart,
  gap,
  joined,
  type Line,
  paragraph,
  span,
  tilde,
  widthOf,
} from "../text.js";
import { BOLD, FAINT, MUTED, WARNING } from "../theme.js";
import { readStyledText } from "./styled-text.js";

/** Below this height, a row of the pane's screen is worth more than a blank one. */
const ROOMY = 14;

/** The selected pane's screen. Reading it does not count as viewing it. */
export class Preview {
  #paneId: string | undefined;
  #text = "";
  #lines: Line[] = [];
  /** Why the selected agent would not be resumed, and what that was asked about. */
  #caution = { about: "", text: "" };
  /** The pane whose screen has been asked for. */
  #reading: string | undefined;

  constructor(private readonly stage: Stage) {}

  async refresh(pane: PaneInfo): Promise<void> {
    await Promise.all([this.#readScreen(pane.pane_id), this.#readCaution(pane)]);
  }

  async #readCaution(pane: PaneInfo): Promise<void> {
    const { pane_id: target, agent, resumable } = pane;
    const about = `${target} ${agent} ${resumable}`;
    if (about === this.#caution.about) return;
    const caution = { about, text: "" };
    this.#caution = caution;
    if (!agent || resumable) return;
    const answer = await this.stage.client
      .request("agent.explain", { target })
      .catch(() => undefined);
    caution.text = answer?.explain.warnings?.join(" ") ?? "";
    this.stage.redraw();
  }

  async #readScreen(paneId: string): Promise<void> {
    if (this.#reading === paneId) return;
    this.#reading = paneId;
    const params = { pane_id: paneId, source: "visible", format: "ansi" } as const;
    // If the pane or the server has gone, the board says so next.
    const answer = await this.stage.client.request("pane.read", params).catch(() => undefined);
    if (this.#reading !== paneId) return;
    this.#reading = undefined;
    const text = answer?.read.text ?? "";
    if (paneId === this.#paneId && text === this.#text) return;
    this.#paneId = paneId;
    this.#text = text;
    this.#lines = readStyledText(text);
    this.stage.redraw();
  }

  view(pane: PaneInfo, width: number, height: number): Line[] {
    const summary = summaryOf(pane);
    // The table has room for a short one.
    const detail = widthOf(summary) > width / 5 ? [[gap(2), ...summary]] : [];
    const { text } = this.#caution;
    const caution = text ? paragraph(tilde(text), width, WARNING, 2) : [];
    const top = [heading(pane, width), ...detail, ...caution, ...(height >= ROOMY ? [[]] : [])];
    const screen = pane.pane_id === this.#paneId ? this.#lines : [];
    const rows = lastRows(screen, height - top.length);
    return [...top, ...rows.map((line) => clip([gap(2), ...line], width, ""))];
  }
}

function heading(pane: PaneInfo, width: number): Line {
  const { agent, pane_id, resumable } = pane;
  const name = nameOf(pane);
  const unresumed = pane.agent_session ? "would not be resumed" : "no session to resume";
  const resume = resumable ? "↻ resumes after a restart" : unresumed;
  const right = agent && width >= 76 ? [span(` ${resume} `, MUTED), span("─", FAINT)] : [];
  const room = width - widthOf(right) - 5;
  const known = joined(
    [
      clip([span(name, BOLD)], room / 2),
      [span(agent === name ? "" : (agent ?? ""), MUTED)],
      [span(pane_id, MUTED)],
    ],
    gap(2),
  );
  const directory = clipStart(span(tilde(directoryOf(pane)), MUTED), room - widthOf(known) - 2);
  const left = [span("─ ", FAINT), ...clip([...known, gap(2), directory], room), gap(1)];
  const rule = "─".repeat(Math.max(0, width - widthOf(left) - widthOf(right)));
  return [...left, span(rule, FAINT), ...right];
}

/** The end of a screen. Where it does not fit, blank rows go first: gaps shrink, then vanish. */
function lastRows(screen: readonly Line[], height: number): readonly Line[] {
  const isBlank = (line: Line = []): boolean => line.every(({ text }) => /^[\s│┃]*$/.test(text));
  if (height <= 0) return [];
  if (screen.length <= height) return screen;
  const kept = screen.filter(
    (line, index) => !isBlank(line) || (height >= ROOMY && !isBlank(screen[index - 1])),
  );
  return kept.slice(-height);
}
