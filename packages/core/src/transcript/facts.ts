import { fieldOf } from "../hook/field.js";
import type { Turn } from "../schemas/results.js";

/** Where an agent records a conversation as lines of JSON, and what those rows mean. */
export interface TranscriptFacts {
  /**
   * In the config directory. `{id}` stands for the conversation's id, `{id:8}` for its first 8
   * characters, and `*` for any part of a name. A path that the agent reports comes first, and may
   * make this needless.
   */
  path?: string;
  /**
   * What a row says of its turn: a `prompt` begins one. Give `{}` for a step that has no text, such
   * as a tool call, and nothing for a row that is no part of the turn, such as a subagent's.
   */
  read(row: TranscriptRow): Turn | undefined;
  /**
   * Text that every row with a prompt holds, such as the name of its type. A search of the history
   * then decodes no other rows on its way to the first prompt.
   */
  promptMark?: string;
  /** Where the conversation's title may be, best first. With none, its topic is its first prompt. */
  titles?: readonly TitleFacts[];
}

export interface TitleFacts {
  /** The field that holds the title. In lines of JSON, the last row that has it counts. */
  field: string;
  /** A `.jsonl`, `.json` or `.yaml` file, written as the transcript's `path`. Default: the transcript. */
  path?: string;
  /** For lines that all conversations share: the field that holds a row's conversation id. */
  idField?: string;
  /** The title is in the transcript's first row, which the agent rewrites in place. */
  firstRow?: boolean;
}

/** One row of a transcript. Fields are named by their keys joined with dots. */
export interface TranscriptRow {
  get(field: string): unknown;
  /** A string, or the parts of type `text` in a list, joined. Nothing if that is empty. */
  text(field: string): string | undefined;
}

export function transcriptRow(data: unknown): TranscriptRow {
  const get = (field: string): unknown => fieldOf(data, field);
  const textOf = ({ type, text }: Record<string, unknown>): string[] =>
    /^text$/i.test(String(type)) && typeof text === "string" ? [text] : [];
  return {
    get,
    text(field: string): string | undefined {
      const value = get(field);
      const whole = Array.isArray(value) ? value.map(Object).flatMap(textOf).join("\n") : value;
      return typeof whole === "string" && whole.trim() !== "" ? whole : undefined;
    },
  };
}
