import { ApiError } from "@nagi/protocol";
import { isBusy } from "../../model/status.js";
import type { TrackedState } from "../../model/tracked-state.js";
import { plainLines } from "../../support/plain-text.js";
import { pressEnterOnDraft } from "./enter.js";
import { type Ending, type Exchange, LEFT } from "./exchange.js";
import { type AwaitedTurn, turnAfterNow } from "./turn.js";

/** How long an agent may take to start, and to draw its prompt box for the first time. */
const START_MS = 40_000;
/** How long a draft, a menu or a screen without a prompt box must last to be more than a frame. */
const OBSTACLE_MS = { draft: 500, menu: 500, absent: 2000, unknown: 0 };
/** How long the first prompt box must last, where a start-up dialog may yet replace it. */
const EARLY_BOX_MS = 2500;
/** While the agent works, only an event can change anything. */
const BUSY_MS = 1000;
/** Claude Code drops these and holds the prompt back. At the start, they would also hide a `!`. */
const UNSEEN = /^[\s\p{Default_Ignorable_Code_Point}]+|\p{Bidi_Control}/gu;

type Obstacle = keyof typeof OBSTACLE_MS;

const REASONS: Record<Obstacle, (name: string) => string> = {
  draft: (name) => `${name} has a draft in its prompt box`,
  menu: (name) => `${name} shows a menu`,
  absent: (name) => `${name} does not show its prompt box`,
  unknown: (name) => `Nagi cannot see whether the prompt box of ${name} is empty`,
};

/** Makes text into what can be pasted as one prompt. @throws ApiError */
export function promptOf(text: string): string {
  const prompt = plainLines(text).replace(UNSEEN, "").trim();
  if (prompt === "") throw new ApiError("invalid_prompt", "the prompt is blank");
  // After such a word a list of completions may be open, and Enter would pick from it.
  return /[@$#\\/]/.test(prompt.split(/\s/).at(-1) ?? "") ? `${prompt} ` : prompt;
}

/**
 * Waits until the agent is at rest with an empty prompt box, and types the prompt there.
 * @returns The turn to wait for, or else why nothing was typed.
 */
export async function typePrompt(
  exchange: Exchange,
  prompt: string,
): Promise<AwaitedTurn | Ending> {
  const { agent } = exchange;
  const began = exchange.now;
  let seen: { obstacle: Obstacle | "early"; since: number } | undefined;
  await agent.refresh();
  for (; ; await exchange.pause(isBusy(agent.state.shown.status) ? BUSY_MS : undefined)) {
    const blockage = await exchange.blockage();
    if (blockage) return blockage;
    if (exchange.left) return LEFT;
    const { run, shown, hasWorked } = agent.state;
    if (!run) {
      if (isStarting(agent.state) && exchange.now < began + START_MS) continue;
      return shown.agent && !exchange.knowledge.settings.catalog.find(shown.agent)
        ? { outcome: "blocked", reason: REASONS.unknown(shown.agent) }
        : { outcome: "exited", reason: `no agent runs in pane ${agent.id}` };
    }
    checkIsNoCommand(exchange, prompt);
    if (isBusy(shown.status)) {
      seen = undefined;
      continue;
    }

    // A prompt that comes before a resumed conversation is loaded would not be part of it.
    const isLoading = run.resumed && !agent.state.confirmed && exchange.now < run.since + START_MS;
    if (isLoading && seen?.obstacle === "early") seen = undefined;
    const hasLasted = seen?.obstacle === "early" && exchange.now >= seen.since + EARLY_BOX_MS;
    const isEarly = !hasWorked && !hasLasted && exchange.entry?.adapter.input?.showsBoxEarly;
    const result = await tryToType(exchange, prompt, isEarly);
    if (typeof result === "object") return result;
    if (result !== seen?.obstacle) seen = result && { obstacle: result, since: exchange.now };
    if (!seen || seen.obstacle === "early") continue;
    if (exchange.now < seen.since + OBSTACLE_MS[seen.obstacle]) continue;
    const isNew = !hasWorked || shown.status === "unknown";
    if (seen.obstacle === "absent" && isNew && exchange.now < run.since + START_MS) continue;
    return { outcome: "blocked", reason: REASONS[seen.obstacle](exchange.name) };
  }
}

function isStarting({ resuming, facts }: TrackedState): boolean {
  return resuming || facts.started !== undefined || facts.resumeAt !== undefined;
}

function checkIsNoCommand({ entry, name }: Exchange, prompt: string): void {
  const prefix = entry?.detector.commandPrefixes.find((each) => prompt.startsWith(each));
  if (prefix === undefined) return;
  throw new ApiError(
    "invalid_prompt",
    `${name} runs text that starts with ${prefix} as a command, so nothing was typed`,
  );
}

/** @returns The turn if it typed, else what is in the way. Nothing if the agent has moved on. */
async function tryToType(
  exchange: Exchange,
  prompt: string,
  isEarly = false,
): Promise<AwaitedTurn | Obstacle | "early" | undefined> {
  const { agent } = exchange;
  const turn = await turnAfterNow(exchange, prompt);
  const { needsEnterApart, ignoresEarlyEnter } = exchange.entry?.adapter.input ?? {};
  let obstacle: Obstacle | "early" | undefined;
  await agent.typeChosen(async () => {
    const screen = await agent.styledScreen();
    const { run, shown, turnCount, hasWorked } = agent.state;
    const detector = exchange.entry?.detector;
    exchange.signal.throwIfAborted();
    if (exchange.left || run?.suspended || turnCount !== turn.turnCount) return undefined;
    // On a crowded machine, an agent may take minutes to draw its first frame.
    if (!hasWorked && screen?.text.trim() === "") return undefined;
    const box = screen && detector ? detector.promptBox(screen) : "unknown";
    const verdict = screen && detector?.classify(screen);
    if (box === "unknown" || box === "draft") obstacle = box;
    else if (verdict?.modal) obstacle = "menu";
    else if (box === "absent" || shown.status === "unknown") obstacle = "absent";
    else if (isEarly) obstacle = "early";
    if (obstacle) return undefined;
    exchange.commit();
    return { text: prompt, keys: needsEnterApart ? [] : ["enter"] };
  });
  if (!exchange.sent) return obstacle;
  if (needsEnterApart) return { ...turn, taken: await pressEnterOnDraft(exchange, turn, false) };
  if (ignoresEarlyEnter && !agent.state.hasWorked) await pressEnterOnDraft(exchange, turn, true);
  return turn;
}
