import type { RowRange, ScreenMatcher } from "./rule.js";

/**
 * What Nagi must know to type at an agent: how its dialogs and its prompt box are drawn. It is plain
 * data. Patterns and regions are written as in screen rules, and `^` and `$` are a row's ends.
 */
export interface InputFacts {
  /** The kinds of dialog. The first that is found on a blocked screen is read. */
  dialogs?: readonly DialogFacts[];
  /** The shapes of the prompt box. The first that is found is read. */
  promptBoxes?: readonly PromptBoxFacts[];
  /** What a prompt must not start with, since the agent would run it as a command. */
  commandPrefixes?: readonly string[];
  /** As it starts, it shows its prompt box before it takes Enter, so Enter may need repeating. */
  ignoresEarlyEnter?: boolean;
  /** As it starts, it shows its prompt box before a dialog replaces it, so a first prompt waits. */
  showsBoxEarly?: boolean;
  /** An Enter that comes with the text may go astray, so it follows once the box shows the text. */
  needsEnterApart?: boolean;
}

/** Where something is drawn. */
export interface ScreenPart {
  /** Look for it only on screens where this holds. */
  when?: ScreenMatcher;
  /** For a sidebar or a floating dialog. All but `when` see only these columns. */
  columns?: ColumnRange;
  region: RowRange;
  /** Patterns for what is no content, such as borders and hints. They are deleted in order. */
  omit?: readonly string[];
}

/** Some columns of the screen. Each pattern stands for the column where its last match starts. */
export interface ColumnRange {
  /** The first column. Without a match, the part is not on screen. */
  from?: string;
  /** The column after the last. Without a match, they reach the screen's edge. */
  before?: string;
  /** Keep at most this many. */
  width?: number;
  /** For a centred dialog: the column after the screen's last. As many are cut on the right as on the left. */
  centredBefore?: string;
}

/** One kind of dialog: some text, and then its options, which a blank row ends. */
export interface DialogFacts extends ScreenPart {
  /**
   * For a dialog with no frame: its first row. The first match in the region counts, so that a
   * command cannot hide its start by quoting the heading.
   */
  heading?: string;
  /**
   * How an option's row starts, up to its label. The group `mark` is the highlight's pointer, and
   * the group `number` the option's number, if they have any.
   */
  option?: string;
  /** For options side by side: their row. Its first group holds the labels, two spaces apart. */
  buttons?: string;
  /** What stands below a label, or two spaces after it, describes the option. Default: false. */
  described?: boolean;
  /** Its groups, joined by a colon, say what is asked. Default: the first question in the text. */
  summary?: string;
  /** Part of what would be approved is out of sight: always, or when this holds. */
  truncated?: boolean | ScreenMatcher;
  /** State these only for dialogs on which they were tried. */
  keys?: DialogKeys;
}

/** The keys that answer a dialog. */
export interface DialogKeys {
  /** They work only while this holds: not in a text field, for example. */
  when?: ScreenMatcher;
  /** An option's number alone, arrows and then Enter, or a key for each label. */
  pick?: "number" | "arrows" | Readonly<Record<string, string>>;
  /** A pattern for the labels of options that need typing. They get no keys. */
  typed?: string;
  deny?: readonly string[];
  /** The dialog only follows a refusal, to ask for a reason. Nagi then presses `deny` here too. */
  endsDenial?: boolean;
}

/** The prompt box. It is empty if nothing is left of its region after `omit`. */
export interface PromptBoxFacts extends ScreenPart {
  /** A pattern for what an empty box may show. It counts only when it is dim or grey. */
  placeholder?: string;
  /** Menus leave the box in sight, and only their background colour tells that one is open. */
  floatingMenus?: boolean;
}

export interface ScreenOption {
  /** `1`, `2` and so on, in the order on screen. */
  key: string;
  label: string;
  description?: string;
  /** The keys that pick it from this very screen, each sent on its own. */
  keys?: readonly string[];
}

/** What a dialog asks. Its text and labels stay the same when the highlight moves. */
export interface ScreenQuestion {
  /** One line, such as `Bash command: touch orders.sql`. */
  summary: string;
  /** All that the dialog shows above its options, without borders and hints. */
  text: string;
  options: ScreenOption[];
  denyKeys?: readonly string[];
  /** It only follows a refusal, which `denyKeys` complete. */
  endsDenial?: boolean;
  /** The screen shows only part of what would be approved. */
  truncated?: boolean;
}

/** `absent` is any screen that takes no prompt. `unknown` is for an agent that describes no box. */
export type PromptBoxState = "empty" | "draft" | "absent" | "unknown";
