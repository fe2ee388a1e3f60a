// What an adapter's methods return.
import * as v from "valibot";
import { count, optional, type Shape, text, variable, yesOrNo } from "./fields.js";

export const detectionSchema = v.object({
  /** Whether the agent is on `PATH`. */
  found: yesOrNo,
  executable: optional(text),
  configDir: text,
  configDirExists: yesOrNo,
  /** The variable that chose `configDir`, if one did. */
  configDirVariable: optional(variable),
});

export interface Detection extends v.InferOutput<typeof detectionSchema> {}

const fileRoleSchema = v.object({
  /** The word for it in messages: `hook`, `plugin`, `settings`, `hooks`, `config`. */
  label: text,
  /** Ours outright (a hook or plugin), not a config file of the user's. Only these are ever deleted. */
  owned: yesOrNo,
  /** Make it executable. */
  executable: optional(yesOrNo),
});

/** What a file is to Nagi. */
export interface FileRole extends v.InferOutput<typeof fileRoleSchema> {}

/** One file before and after. `undefined` stands for a file that does not exist. */
export interface FileOutcome extends FileRole {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const fileOutcomeSchema: Shape<FileOutcome> = v.pipe(
  v.object({
    path: text,
    ...fileRoleSchema.entries,
    before: optional(text),
    after: optional(text),
  }),
  // JSON leaves out what is undefined.
  v.transform((file) => ({ before: undefined, after: undefined, ...file })),
);

export const changeReportSchema = v.object({
  changed: yesOrNo,
  /** Every file concerned, changed or not. */
  files: v.array(fileOutcomeSchema),
  /** Reasons why the integration may not run, although it is in place. */
  warnings: v.array(text),
  /** What the user should know or do next. */
  notes: v.array(text),
});

/** What an install or uninstall did, or in a dry run would do. */
export interface ChangeReport extends v.InferOutput<typeof changeReportSchema> {}

export const statusSchema = v.object({
  /** `broken`: present, but unregistered, unreadable, or in a file that cannot be parsed. */
  state: v.picklist(["not-installed", "current", "outdated", "broken"]),
  /** There is nothing to install. The state is then `current`, and `path` is the config directory. */
  screenOnly: optional(yesOrNo),
  /** The installed hook or plugin, or where it would be. */
  path: text,
  /** The marker in the installed file. A file without one is `outdated`. */
  installedVersion: optional(count),
  /** The version that `install` writes. */
  version: count,
  /** Why it is not current, where the two versions do not say. */
  reason: optional(text),
  warnings: v.array(text),
});

export interface IntegrationStatus extends v.InferOutput<typeof statusSchema> {}

export const findingSchema = v.object({
  /** What was looked at, such as `executable` or `registration`. */
  check: text,
  /** Only `error` means that something is broken. */
  level: v.picklist(["ok", "note", "warning", "error"]),
  message: text,
  /** What to do about it. Every warning and error has one. */
  fix: optional(text),
});

/** One line of a diagnosis. */
export interface Finding extends v.InferOutput<typeof findingSchema> {}

export const turnSchema = v.object({
  /** Tells it from the other turns of its conversation. */
  id: optional(text),
  /** What the user asked. Absent if the turn began further back than is read. */
  prompt: optional(text),
  /** The last thing that the agent said in the turn. */
  answer: optional(text),
  /** Absent while the turn runs, and if the agent did not record its end. */
  outcome: optional(v.picklist(["answered", "interrupted", "failed"])),
  /** Why it failed. */
  error: optional(text),
});

/** One prompt, and what came of it. */
export interface Turn extends v.InferOutput<typeof turnSchema> {}
