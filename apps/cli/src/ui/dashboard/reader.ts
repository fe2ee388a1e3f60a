import type { PaneInfo, Result } from "@nagi/protocol/client";
import type { Stage } from "../draw/scene.js";
import { willNotResume } from "../pane-facts.js";
import type { Line } from "../text.js";
import { readStyledText } from "./styled-text.js";

export type Turn = Result<"agent.read">["turns"][number];

/** What the server has said of one pane. Reading it does not count as viewing it. */
export class Reader {
  /** The last turn. It is `null` for a pane that has none, and absent until that is known. */
  turn: Turn | null | undefined;
  screen: Line[] = [];
  /** Why the agent would not be resumed. */
  caution = "";
  /** The facts that the turn, and the caution, were asked for under. */
  #asked = { turn: "", caution: "" };
  #screenText = "";
  #readingScreen = false;

  constructor(
    private readonly stage: Stage,
    readonly paneId: string,
  ) {}

  // If the pane or the server has gone, the board says so next. So a failure here is no news.

  async readTurn(pane: PaneInfo): Promise<void> {
    const { agent, agent_status, status_since_ms, summary, outcome, agent_session } = pane;
    const about = [agent, agent_status, status_since_ms, summary, outcome, agent_session?.value];
    const asked = JSON.stringify(about);
    if (asked === this.#asked.turn) return;
    this.#asked.turn = asked;
    const request = agent && this.stage.client.request("agent.read", { target: this.paneId });
    const answer = request ? await request.catch(() => undefined) : undefined;
    if (asked !== this.#asked.turn) return;
    this.turn = answer?.turns.at(-1) ?? null;
    this.stage.redraw();
  }

  async readCaution(pane: PaneInfo): Promise<void> {
    const asked = `${pane.agent} ${pane.resumable}`;
    if (asked === this.#asked.caution) return;
    this.#asked.caution = asked;
    this.caution = "";
    if (!willNotResume(pane)) return;
    const answer = await this.stage.client
      .request("agent.explain", { target: this.paneId })
      .catch(() => undefined);
    if (asked !== this.#asked.caution) return;
    this.caution = answer?.explain.warnings?.join(" ") ?? "";
    this.stage.redraw();
  }

  async readScreen(): Promise<void> {
    if (this.#readingScreen) return;
    this.#readingScreen = true;
    const params = { pane_id: this.paneId, source: "visible", format: "ansi" } as const;
    const answer = await this.stage.client.request("pane.read", params).catch(() => undefined);
    this.#readingScreen = false;
    const text = answer?.read.text ?? "";
    if (text === this.#screenText) return;
    this.#screenText = text;
    this.screen = readStyledText(text);
    this.stage.redraw();
  }
}
