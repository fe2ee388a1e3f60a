import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { AgentStatus, PaneInfo } from "@nagi/protocol/client";
import type { Controls, Dialog, Driver } from "../driver.js";
import { type Cue, promptFor } from "../model/script.js";
import type { Sandbox } from "../sandbox.js";
import type { Nagi } from "./nagi.js";
import { conversationsWith } from "./records.js";
import { paneSeat, type Seat } from "./seats.js";
import { until } from "./until.js";

/**
 * How long a state is watched before the step moves on. A wrong state that comes late is no
 * condition to wait for, so this is longer than the server takes to confirm idle.
 */
const WATCH_MS = 900;
/** Keys that arrive together are read as one chord, or as a paste. */
const KEY_GAP_MS = 150;

/** One agent in one pane, with the ways to work it and the assertions on what Nagi shows. */
export class AgentPane {
  readonly id: string;
  readonly driver: Driver;
  readonly directory: string;
  readonly seat: Seat;
  /** The agent's own id for the open conversation, once that has had a prompt. */
  conversationId: string | undefined;
  readonly #nagi: Nagi;
  readonly #sandbox: Sandbox;
  /** How many of the server's status changes `expectHistory` has accounted for. */
  #checked = 0;
  #lastStatus: AgentStatus = "unknown";

  constructor(
    nagi: Nagi,
    sandbox: Sandbox,
    id: string,
    driver: Driver,
    directory: string,
    seat: Seat = paneSeat(nagi, id),
  ) {
    this.seat = seat;
    this.#nagi = nagi;
    this.#sandbox = sandbox;
    this.id = id;
    this.driver = driver;
    this.directory = directory;
  }

  get controls(): Controls {
    assert(this.driver.controls !== "headless", `${this.driver.id} has no terminal UI to work`);
    return this.driver.controls;
  }

  async info(): Promise<PaneInfo> {
    return (await this.#nagi.client.request("pane.get", { pane_id: this.id })).pane;
  }

  screen(): Promise<string> {
    return this.seat.screen();
  }

  async waitForText(text: string | RegExp): Promise<void> {
    await until(`${text} on screen`, async () => (await this.screen()).match(text));
  }

  /** Types a line, and presses Enter once it shows. */
  async type(line: string): Promise<void> {
    await this.seat.type(line);
    // An agent may set a command's slash apart.
    await this.waitForText(line.replace(/^\//, "/ ?"));
    await this.press(["enter"]);
  }

  async press(keys: readonly string[]): Promise<void> {
    for (const key of keys) {
      await sleep(KEY_GAP_MS);
      await this.seat.press(key);
    }
  }

  async prompt(cue: Cue): Promise<void> {
    this.#sandbox.model.tools = this.driver.tools;
    await this.type(promptFor(cue));
  }

  /** Waits for a dialog, sees that the pane is blocked, and closes it. */
  async answer({ shows, keys }: Dialog): Promise<void> {
    await this.waitForText(shows);
    await this.expectStatus("blocked");
    await this.press(keys);
  }

  /** Waits for a status, and sees that it lasts. */
  async expectStatus(wanted: AgentStatus): Promise<void> {
    await until(`${this.id} to be ${wanted}`, async () => {
      const { agent, agent_status } = await this.info();
      return agent === this.driver.id && agent_status === wanted;
    });
    assert((await this.lastingStatus()) === wanted, `${this.id} did not stay ${wanted}`);
  }

  /** The agent's status, if it stays the same for a while. */
  async lastingStatus(): Promise<AgentStatus | undefined> {
    const before = await this.info();
    await sleep(WATCH_MS);
    const { agent, agent_status } = await this.info();
    const lasted = agent === this.driver.id && agent_status === before.agent_status;
    return lasted ? agent_status : undefined;
  }

  /** Looks at the pane, which must turn `done` into `idle`. */
  async see(): Promise<void> {
    await this.seat.glance(this.id);
    await until(
      `${this.id} to be idle once seen`,
      () => this.#nagi.changes.findLast(({ pane }) => pane === this.id)?.status === "idle",
    );
  }

  /**
   * Checks every status that was published since the last check, so that none goes unexamined.
   * The pattern must match all of them, each followed by a space.
   */
  expectHistory(pattern: RegExp): void {
    let history = "";
    for (const { pane, status } of this.#nagi.changes.slice(this.#checked)) {
      if (pane !== this.id || status === this.#lastStatus) continue;
      history += `${status} `;
      this.#lastStatus = status;
    }
    this.#checked = this.#nagi.changes.length;
    assert(
      new RegExp(`^(?:${pattern.source})$`).test(history),
      `${this.id} went through "${history}", which is not ${pattern}`,
    );
  }

  /** The agent's own id for the conversation that holds a prompt or an answer. */
  async conversationWith(text: string): Promise<string> {
    return until(`the agent to record ${text}`, async () => {
      const ids = await conversationsWith(text, this.driver.records, this.#sandbox);
      assert(ids.length <= 1, `${text} is in several conversations: ${ids.join(", ")}`);
      return ids[0];
    });
  }

  /**
   * Waits until Nagi holds the agent's real conversation: its id, or the transcript named after it.
   */
  async expectStoredConversation(): Promise<void> {
    const id = this.conversationId;
    assert(id, "The conversation has had no prompt");
    await until(`${this.id} to have the session ${id}`, async () => {
      const stored = (await this.info()).agent_session;
      if (stored?.agent !== this.driver.id) return false;
      return stored.kind === "id" ? stored.value === id : stored.value.endsWith(`${id}.jsonl`);
    });
  }
}
