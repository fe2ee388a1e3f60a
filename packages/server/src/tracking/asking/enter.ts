import { isBusy } from "../../model/status.js";
import { type Exchange, POLL_MS } from "./exchange.js";
import { type AwaitedTurn, isCommand } from "./turn.js";

/** How long typed text may take to be sent. With the user at the pane, later text may be theirs. */
const SEND_MS = { alone: 20_000, viewed: 2000 };
/** How long it stands in the box before an Enter that must come apart, and before another. */
const ENTER_MS = { first: 100, again: 2000 };

/**
 * Presses Enter while the text that was just typed stands in the prompt box. An Enter that was too
 * early is repeated, but not for a command, which Enter may have completed.
 * @param hadEnter An Enter came with the text, so only a draft that stays needs another.
 * @returns Whether the text was seen to leave the box.
 */
export async function pressEnterOnDraft(
  exchange: Exchange,
  turn: AwaitedTurn,
  hadEnter: boolean,
): Promise<boolean> {
  const { agent } = exchange;
  const typedAt = exchange.now;
  const mayPress = (): boolean =>
    !exchange.left &&
    agent.state.turnCount === turn.turnCount &&
    exchange.now < typedAt + SEND_MS[agent.state.viewed ? "viewed" : "alone"];
  let enterAt = hadEnter ? typedAt + ENTER_MS.again : undefined;
  let gone = false;
  while (mayPress() && !gone) {
    // It goes on if the caller has left, or the text would stay as a draft.
    await agent.nextEvent(POLL_MS);
    // The text may not be drawn yet.
    if (hadEnter && exchange.now < typedAt + ENTER_MS.again) continue;
    const pressed = await agent.typeChosen(async () => {
      const screen = await agent.styledScreen();
      const box = screen && exchange.entry?.detector.promptBox(screen);
      // An agent that is still starting may hide its box for a moment, and keep the text.
      const emptied = hadEnter ? box !== "draft" : box === "empty" && enterAt !== undefined;
      gone = emptied || isBusy(agent.state.shown.status);
      if (box !== "draft" || gone) return undefined;
      enterAt ??= exchange.now + ENTER_MS.first;
      return exchange.now >= enterAt && mayPress() ? { keys: ["enter"] } : undefined;
    });
    if (pressed && isCommand(turn)) return false;
    if (pressed) enterAt = exchange.now + ENTER_MS.again;
  }
  return gone;
}
