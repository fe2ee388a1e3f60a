import { STORY } from "./story.js";

export interface ToolCall {
  name: string;
  input: object;
  /** The group that the tool is listed under, in the Responses API. */
  namespace?: string;
}

/** The calls that make one agent do each thing. */
export interface ModelTools {
  /** Runs a command, and asks for approval first. */
  shell: (command: string) => ToolCall;
  question?: ToolCall;
  subagent?: (prompt: string) => ToolCall;
  /** Follows `subagent` where that returns at once. It gets that call's result. */
  awaitSubagent?: (result: string) => ToolCall;
  /** What a subagent must call to hand over its answer. */
  finishSubagent?: (answer: string) => ToolCall;
  /** A command line that runs the agent headless. */
  nestedRun?: (prompt: string) => string;
}

const CUE_KINDS = [
  "reply",
  "tool",
  "late",
  "long",
  "question",
  "error",
  "retry",
  "subagent",
  "background",
  "nested",
  "child",
] as const;

/** A word in a prompt that tells the model what to do, such as `mock-tool-held-3`. */
export interface Cue {
  kind: (typeof CUE_KINDS)[number];
  /** The final answer stops half way, or the error or a `late` call does not come, until it is released. */
  held: boolean;
  /** Tells one turn from another, on screen and in the agent's records. */
  serial: number;
  /** The answer or error to give, in place of the usual one. */
  words?: string;
}

const CUE_PATTERN = new RegExp(`mock-(${CUE_KINDS.join("|")})(-held)?(?:-(\\d+))?`, "g");

export function promptFor(cue: Cue): string {
  return `mock-${cue.kind}${cue.held ? "-held" : ""}-${cue.serial}`;
}

export function answerTo(cue: Cue): string {
  return cue.words ?? `answer-${cue.kind}-${cue.serial}`;
}

/** The file that the command of a `tool` or `late` cue creates. */
export function fileMadeBy(cue: Cue): string {
  return `made-${cue.serial}`;
}

/** The cue that a `subagent`, `background` or `nested` cue passes on. */
export function childOf(cue: Cue): Cue {
  return { ...cue, kind: "child" };
}

/** What the script needs of a request, whichever API it came through. */
export interface Conversation {
  hasTools: boolean;
  /** What the user and the tools said, in order. */
  entries: { from: "user" | "tool"; text: string }[];
}

export type Move =
  | { type: "answer"; text: string; cue?: Cue }
  | { type: "call"; call: ToolCall; cue: Cue }
  | { type: "refuse"; status: number; cue: Cue };

export const PROVIDER_ERROR = "mock-failure";

/** The model's next move. `refusals` counts the earlier refusals of a cue. */
export function nextMove(
  conversation: Conversation,
  tools: ModelTools,
  refusals: (cue: Cue) => number,
): Move {
  // Agents ask for titles and summaries on the side, with no tools.
  if (!conversation.hasTools) return { type: "answer", text: "Mock title" };
  const turn = currentTurn(conversation);
  if (!turn) return { type: "answer", text: "Hello from the mock model." };

  const { cue, results } = turn;
  if (cue.kind === "error") return { type: "refuse", status: 400, cue };
  if (cue.kind === "retry" && refusals(cue) === 0) return { type: "refuse", status: 503, cue };
  const call = nextCall(cue, results, tools);
  return call ? { type: "call", call, cue } : { type: "answer", text: answerTo(cue), cue };
}

function nextCall(cue: Cue, results: string[], tools: ModelTools): ToolCall | undefined {
  const [first, second] = results;
  if (first !== undefined) {
    const waits = cue.kind === "subagent" && second === undefined;
    return waits ? tools.awaitSubagent?.(first) : undefined;
  }
  switch (cue.kind) {
    case "tool":
    case "late":
      return tools.shell(`touch ${fileMadeBy(cue)}`);
    case "long":
      return tools.shell(longCommand(cue));
    case "question":
      return tools.question;
    case "subagent":
    case "background":
      return tools.subagent?.(promptFor(childOf(cue)));
    case "nested":
      return tools.nestedRun && tools.shell(tools.nestedRun(promptFor(childOf(cue))));
    case "child":
      return tools.finishSubagent?.(answerTo(cue));
    default:
      return undefined;
  }
}

/** As many rows as the cue's number. */
function longCommand({ serial }: Cue): string {
  return Array.from({ length: serial }, (_, row) => `touch row-${row + 1}`).join("\n");
}

/** The newest cue, and the tool results since. */
function currentTurn({ entries }: Conversation): { cue: Cue; results: string[] } | undefined {
  let turn: { cue: Cue; results: string[] } | undefined;
  for (const { from, text } of entries) {
    if (from === "tool") {
      turn?.results.push(text);
      continue;
    }
    const told = Object.values(STORY).find(({ prompt }) => text.includes(prompt));
    if (told) turn = { cue: told.cue, results: [] };
    for (const [, kind, held, serial] of text.matchAll(CUE_PATTERN)) {
      const cue = { kind: kind as Cue["kind"], held: Boolean(held), serial: Number(serial ?? 0) };
      turn = { cue, results: [] };
    }
  }
  return turn;
}
