import type { AgentState } from "@nagi/protocol";

/** What a pane shows. */
export interface Screen {
  /** The bottom screenful as plain text, one row a line. */
  text: string;
  /** The same rows with SGR sequences. Only questions and the prompt box are read from it. */
  styled?: string;
  /** The last title that the program set (OSC 0 or 2). */
  title?: string;
  /** The last OSC 9 payload, without the leading `9;`, such as `4;3;0`. */
  progress?: string;
}

/**
 * A run of rows, narrowed by each field in the order below. The patterns may span rows, and their
 * last match counts. If one has no match, nothing matches in the region.
 */
export interface RowRange {
  /** Keep the rows above this pattern. */
  above?: string;
  /** Keep the row where this pattern starts, and those below. */
  from?: string;
  /** Keep the rows below the one where this pattern ends. */
  below?: string;
  /** Keep this many rows from the top. */
  first?: number;
  /** Keep this many rows from the bottom. */
  last?: number;
}

/** Where a matcher looks. Blank rows and trailing spaces are no part of any region. */
export type ScreenRegion =
  | "screen"
  | "title"
  | "progress"
  /** Below the last horizontal rule. */
  | "below_rule"
  /** Below the last row that starts with a prompt marker such as `❯` or `>`. */
  | "below_prompt"
  /** Between the last two horizontal rules or box edges. */
  | "prompt_box"
  | RowRange;

/**
 * A test of the screen. Every field that is set must hold, and so must every item of a list,
 * except in `any`. Patterns are JavaScript regular expressions. Letter case never matters.
 */
export interface ScreenMatcher {
  /** Default: the region of the enclosing matcher, else `screen`. */
  region?: ScreenRegion;
  /** A phrase. Spaces, line breaks and box edges are ignored, so it may wrap anywhere. */
  contains?: string | readonly string[];
  /** A pattern for the region as a whole: `^` and `$` are the region's ends. */
  regex?: string | readonly string[];
  /** A pattern that some single row must match. */
  line?: string | readonly string[];
  all?: readonly ScreenMatcher[];
  any?: readonly ScreenMatcher[];
  /** None of these may hold. */
  not?: readonly ScreenMatcher[];
}

/** One way to tell a state. It is plain data: users write the same fields in TOML. */
export interface ScreenRule extends ScreenMatcher {
  id: string;
  state: AgentState;
  /** The highest matching rule wins, the earlier on a tie. Default: 0. */
  priority?: number;
  /** The match shows the state outright, so it needs no second look. Default: false. */
  visible?: boolean;
  /**
   * The screen hides the state, as a transcript viewer does: keep the previous one.
   * `state` then serves only where there is none. Default: false.
   */
  hold?: boolean;
  /**
   * The screen looks the same while an answer streams: a working agent takes `state` only once the
   * matched text has not changed for this many seconds. With the state `working`, an agent at rest
   * takes it only once the rule has matched for that long. Default: 0.
   */
  settle?: number;
  /**
   * A dialog or menu has the keyboard and takes no text, so Enter would choose something. With a
   * matcher, that is so only while it holds. Default: true for `blocked`, else false.
   */
  modal?: boolean | ScreenMatcher;
}

export interface RuleSummary {
  id: string;
  priority: number;
  /** The rule's region, as text. */
  region: string;
  state: AgentState;
}

export interface ScreenVerdict {
  state: AgentState;
  /** Without this, a change from working to idle may be a half-drawn frame: look again first. */
  visible: boolean;
  /** Keep the pane's previous state if it has one; otherwise take `state`. */
  hold: boolean;
  /** A working pane takes `state` only once the rule's evidence has not changed for this long. */
  settleMs: number;
  /** Set when the screen takes no text. */
  modal?: boolean;
  /** The rule that won, with the text that it matched. */
  matchedRule?: RuleSummary & { evidence: string };
  /** The rules tried, in order. The first match ends the list. */
  evaluatedRules: readonly (RuleSummary & { matched: boolean })[];
  /** Set when no rule matched: the state is `idle`, or `unknown` if there are no rules at all. */
  fallbackReason?: "default_known_agent_idle_fallback" | "no_screen_rules";
}
