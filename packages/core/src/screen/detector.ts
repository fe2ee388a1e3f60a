import { join } from "node:path";
import { type Context, createContext, Script } from "node:vm";
import type { AgentState } from "@nagi/protocol";
import type { IntegrationAdapter } from "../adapter.js";
import { classifyScreen } from "./classify.js";
import type { PromptBoxState, ScreenQuestion } from "./input.js";
import { readOverride } from "./override.js";
import { readPromptBox } from "./prompt-box.js";
import { readQuestion } from "./question.js";
import type { Screen, ScreenRule, ScreenVerdict } from "./rule.js";

const TIME_LIMIT_MS = 30;
/** A busy machine can stall any number of attempts; only a slow pattern uses up processor time. */
const GIVE_UP_CPU_MS = 80;
const MAX_ATTEMPTS = 8;
/** Rules just inside that limit would still take all the server's time, given a few busy panes. */
const USUAL_CPU_MS = 5;
const COSTLY_SCREENS = 20;
const TOO_SLOW = `a pattern needs over ${TIME_LIMIT_MS} ms for one screen, or ${USUAL_CPU_MS} ms for most`;

/** The screen's share of an `agent.explain` result, under its wire names. */
export interface ScreenExplanation {
  agent: string;
  state: AgentState;
  visible: boolean;
  hold: boolean;
  /** Set when the screen takes no text. */
  modal?: boolean;
  matched_rule?: ScreenVerdict["matchedRule"];
  evaluated_rules: ScreenVerdict["evaluatedRules"];
  fallback_reason?: ScreenVerdict["fallbackReason"];
  /** `built-in`, an added adapter's package, or the path of the user's file. */
  manifest_source: string;
  /** Why the user's file is not in use. */
  warning?: string;
}

/** One agent's rules in force. Its fields change if a user's rules prove too slow. */
export interface ScreenDetector {
  /** Empty for an agent that has no rules: every verdict is then `unknown`. */
  readonly rules: readonly ScreenRule[];
  /** `built-in`, an added adapter's package, or the path of the user's file. */
  readonly source: string;
  /** Why the user's file is not in use. */
  readonly warning: string | undefined;
  /** What a prompt must not start with, since the agent would run it as a command. */
  readonly commandPrefixes: readonly string[];
  classify(screen: Screen): ScreenVerdict;
  /** What the dialog on screen asks. Pass `styled` too, or a highlight may go unseen. */
  question(screen: Screen): ScreenQuestion | undefined;
  /** Whether a prompt can be typed. Without `styled`, a placeholder counts as a draft. */
  promptBox(screen: Screen): PromptBoxState;
  explain(screen: Screen): ScreenExplanation;
}

/**
 * Takes the rules in `<configDir>/agent-detection/<id>.toml`, else the adapter's own. A file that
 * is faulty, or later proves too slow, gives way to the adapter's rules with one `onWarning` call.
 * The rules of an added adapter have the same time limit.
 */
export async function loadScreenDetector(
  adapter: Pick<IntegrationAdapter, "id" | "screen" | "input" | "addedFrom">,
  configDir: string,
  onWarning?: (warning: string) => void,
): Promise<ScreenDetector> {
  let builtIn = adapter.screen ?? [];
  const file = join(configDir, "agent-detection", `${adapter.id}.toml`);
  const override = await readOverride(file);
  let userRules = override && "rules" in override ? override.rules : undefined;
  let warning: string | undefined;

  function setAside(fault: string): void {
    userRules = undefined;
    // The fault may quote the file, and ends up on a terminal.
    warning =
      `Skipped ${fault}. The built-in screen rules for ${adapter.id} apply until the file is fixed.`.replace(
        /\p{Cc}/gu,
        " ",
      );
    onWarning?.(warning);
  }

  function classify(screen: Screen): ScreenVerdict {
    const rules = userRules;
    if (rules) {
      const verdict = classifyWithinLimits(rules, screen);
      if (verdict) return verdict;
      setAside(`${file}: ${TOO_SLOW} (look for nested repeats, as in (a+)+)`);
    }
    if (adapter.addedFrom !== undefined) {
      const verdict = classifyWithinLimits(builtIn, screen);
      if (verdict) return verdict;
      builtIn = [];
      warning = `Skipped the screen rules of ${adapter.id}: ${TOO_SLOW}. Tell the author of ${adapter.addedFrom}.`;
      onWarning?.(warning);
    }
    return classifyScreen(builtIn, screen);
  }

  const { dialogs = [], promptBoxes = [], commandPrefixes = [] } = adapter.input ?? {};
  let inputTooSlow = false;

  /** Input facts are written against the adapter's own rules, so a user's do not apply to them. */
  function readInput<T>(read: (rules: readonly ScreenRule[]) => T): T | undefined {
    const rules = adapter.screen ?? [];
    if (adapter.addedFrom === undefined) return read(rules);
    if (inputTooSlow) return undefined;
    const result = withinTimeLimit(() => ({ value: read(rules) }));
    if (result) return result.value;
    inputTooSlow = true;
    warning = `Skipped the dialogs and prompt box of ${adapter.id}: a pattern needs over ${TIME_LIMIT_MS} ms for one screen. Tell the author of ${adapter.addedFrom}.`;
    onWarning?.(warning);
    return undefined;
  }

  const source = (): string => (userRules ? file : (adapter.addedFrom ?? "built-in"));

  if (override && "fault" in override) setAside(override.fault);
  return {
    get rules(): readonly ScreenRule[] {
      return userRules ?? builtIn;
    },
    get source(): string {
      return source();
    },
    get warning(): string | undefined {
      return warning;
    },
    commandPrefixes,
    classify,
    question: (screen) => readInput((rules) => readQuestion(rules, dialogs, screen)),
    promptBox: (screen) =>
      promptBoxes.length === 0
        ? "unknown"
        : (readInput((rules) => readPromptBox(rules, promptBoxes, screen)) ?? "absent"),
    explain(screen: Screen): ScreenExplanation {
      const { state, visible, hold, modal, matchedRule, evaluatedRules, fallbackReason } =
        classify(screen);
      return {
        agent: adapter.id,
        state,
        visible,
        hold,
        ...(modal && { modal }),
        ...(matchedRule && { matched_rule: matchedRule }),
        evaluated_rules: evaluatedRules,
        ...(fallbackReason && { fallback_reason: fallbackReason }),
        manifest_source: source(),
        ...(warning && { warning }),
      };
    },
  };
}

/** By how many each set of rules' costly screens outnumber its cheap ones of late. */
const costlyScreens = new WeakMap<readonly ScreenRule[], number>();

function classifyWithinLimits(
  rules: readonly ScreenRule[],
  screen: Screen,
): ScreenVerdict | undefined {
  // Processor time, so that a busy machine is not held against the rules.
  const before = process.cpuUsage();
  const verdict = withinTimeLimit(() => classifyScreen(rules, screen));
  const { user, system } = process.cpuUsage(before);
  const change = user + system > USUAL_CPU_MS * 1000 ? 1 : -1;
  const count = Math.max(0, (costlyScreens.get(rules) ?? 0) + change);
  costlyScreens.set(rules, count);
  return count < COSTLY_SCREENS ? verdict : undefined;
}

let runner: { script: Script; context: Context } | undefined;

/** A `vm` time-out is the one thing that can stop a running regular expression. */
function withinTimeLimit<T>(work: () => T): T | undefined {
  runner ??= { script: new Script("work()"), context: createContext() };
  runner.context.work = work;
  const before = process.cpuUsage();
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    try {
      return runner.script.runInContext(runner.context, { timeout: TIME_LIMIT_MS * 2 ** attempt });
    } catch {
      // Out of time, or a pattern outgrew the engine's stack.
      const { user, system } = process.cpuUsage(before);
      if (user + system > GIVE_UP_CPU_MS * 1000) break;
    }
  }
  return undefined;
}
