// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this file reads escape sequences
import type { AgentInfo } from "@nagi/protocol";
import { plainLines, plainText } from "../support/plain-text.js";

const IDS = ["pane_id", "terminal_id", "workspace_id", "tab_id"];
/** Ids are printed in commands for the user to copy. */
const PLAIN_ID = /^\w[\w.:@/-]{0,127}$/;
/** The id of a pane, or of an agent outside the panes, in a sentence. */
const PANE_IN_TEXT = /(?<![\w/])(?:w[\dA-Z]{1,10}:p[\dA-Z]{1,10}|x[\da-f]{7})\b/g;
const MAX_FIELD_LENGTH = 500;
const MAX_QUESTION_LENGTH = 32 * 1024;
const MAX_TOKENS = 32;
const MAX_SCREEN_LENGTH = 512 * 1024;
const COLOUR = /(\x1b\[[\d;:]*m)/;

/**
 * A checked message as this machine may use it: its text is plain, and its ids start with `HOST/`,
 * so that none can be taken for a pane here.
 * @throws Error for an id that no Nagi would give.
 */
export function fromHost<Value>(host: string, value: Value, key = ""): Value {
  if (Array.isArray(value)) return value.map((item) => fromHost(host, item)) as Value;
  if (typeof value === "string") return plainLines(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  const isDictionary = key === "tokens" || key === "state_labels";
  const entries = Object.entries(value).map(([name, item]) => {
    if (isDictionary) return [plainText(name), plainLines(item)];
    if (IDS.includes(name)) return [name, `${host}/${checkId(item)}`];
    if (key === "question" && name === "id") return [name, checkId(item)];
    if (key === "read" && name === "text") return [name, onlyColours(item)];
    if (name === "reason" && item) return [name, hostSentence(host, item)];
    return [name, fromHost(host, item, name)];
  });
  const isPane = !isDictionary && "terminal_id" in value;
  return { ...Object.fromEntries(entries), ...(isPane && { host, focused: false }) };
}

/** A host's refusal or advice, made plain. A pane that it names must not be taken for one here. */
export function hostSentence(host: string, text: string): string {
  return plainLines(text).replace(PANE_IN_TEXT, (id) => `${host}/${id}`);
}

function checkId(id: string): string {
  if (PLAIN_ID.test(id)) return id;
  throw new Error("not an id");
}

function onlyColours(screen: string): string {
  const parts = screen.slice(-MAX_SCREEN_LENGTH).split(COLOUR);
  return parts.map((part, at) => (at % 2 === 1 ? part : plainLines(part))).join("");
}

/** An agent that is cheap to draw. A question is never cut, since a part of it could mislead. */
export function bounded({ question, answerable, ...rest }: AgentInfo): AgentInfo {
  const cut = (value: unknown, most: number): unknown => {
    if (typeof value === "string") return plainText(value, MAX_FIELD_LENGTH, " ");
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).slice(0, most);
    return Object.fromEntries(entries.map(([name, item]) => [name, cut(item, MAX_TOKENS)]));
  };
  const fits = JSON.stringify(question ?? "").length <= MAX_QUESTION_LENGTH;
  return { ...(cut(rest, Infinity) as AgentInfo), ...(fits && { question, answerable }) };
}

/** A string (clipboard, title, file, image), a control sequence, a short one, or a bare control. */
const SEQUENCE =
  /\x1b(?:[\]P_^Xk][^\x07\x18\x1b]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)|[\x05\x07\x7f-\x9f]/g;
/** Moves, erases, colours and modes, and the queries that a terminal answers with numbers. */
const DRAWS = /^\x1b(?:\[[0-?]*[ !$]?[@A-MPSTXZ`a-hl-npqrsu]|[()][0AB]|[78=>DEMc])$/;
const UNFINISHED = /^\x1b(?:[\]P_^Xk][^\x07\x1b]*|\[[0-?]*[ -/]*|[ -/]*)$/;
const MAX_HELD_LENGTH = 256;

/** Makes a filter for the output of a host's pane. It lets through only what draws on the screen. */
export function drawingFilter(): (chunk: string) => string {
  let held = "";
  return (chunk) => {
    const text = held + chunk;
    held = "";
    return text.replace(SEQUENCE, (sequence, at: number) => {
      if (at + sequence.length === text.length && UNFINISHED.test(sequence)) {
        held = sequence.slice(0, MAX_HELD_LENGTH);
      }
      return DRAWS.test(sequence) ? sequence : "";
    });
  };
}
