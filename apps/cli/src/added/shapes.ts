// What an added adapter hands over is checked once, here. The rest of Nagi then trusts the types.
import type {
  ChangeReport,
  Detection,
  Effect,
  Finding,
  IntegrationStatus,
  ScreenRule,
} from "@nagi/core";
import { AGENT_STATES } from "@nagi/protocol/client";
import * as v from "valibot";

export const ID_PATTERN = /^[a-z][a-z\d-]{0,31}$/;
export const ID_RULE = "up to 32 lower-case letters, digits and -, starting with a letter";

const word = v.pipe(v.string(), v.regex(/^\P{Cc}+$/u, "is empty or has a control character"));
const words = v.array(word);
const variable = v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, "is not a variable's name"));
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const texts = v.array(v.string());

const conditions = v.array(
  v.intersect([
    v.union([v.object({ field: word }), v.object({ env: variable })]),
    v.union([
      v.object({ is: v.array(v.union([v.string(), v.boolean()])) }),
      v.object({ present: v.boolean() }),
    ]),
  ]),
);

/** Core has these only as a type. The compiler refuses a list that lacks one, or has one more. */
const effect = v.enum({
  identify: "identify",
  work: "work",
  finish: "finish",
  fail: "fail",
  abort: "abort",
  continue: "continue",
  ask: "ask",
  answer: "answer",
  enter: "enter",
  leave: "leave",
  release: "release",
} satisfies { [Name in Effect]: Name });

const flag = v.looseObject({
  names: words,
  effect: v.picklist(["widens", "restricts", "either", "neutral", "conversation"]),
  takes: v.optional(v.picklist(["name", "names", "path", "paths", "secret", "text"])),
  only: v.optional(words),
});

/** Nested objects are loose, so that an optional fact needs no line here to reach the server. */
export const facts = v.object({
  id: v.pipe(v.string(), v.regex(ID_PATTERN, `is not ${ID_RULE}`)),
  displayName: word,
  aliases: words,
  version: count,
  authority: v.picklist(["lifecycle", "session"]),
  process: v.looseObject({
    executables: v.tupleWithRest([word], word),
    names: v.optional(words),
    scriptPaths: v.optional(words),
    inlineScripts: v.optional(words),
    paneEnv: v.optional(v.record(variable, v.pipe(v.string(), v.excludes("\0")))),
    childMarkers: v.optional(v.array(variable)),
    toolEnv: v.optional(v.record(variable, v.string())),
    switchSources: v.optional(words),
  }),
  restore: v.looseObject({
    minimumVersion: count,
    flags: v.optional(v.array(flag)),
    keepFlags: v.record(word, v.picklist(["value", "switch"])),
    subcommands: v.optional(words),
    keepEnv: v.array(variable),
    endpointEnv: v.optional(v.array(variable)),
    credentialEnv: v.optional(v.array(variable)),
    credentialsWith: v.optional(v.record(variable, v.array(variable))),
    credentialsNamedIn: v.optional(v.object({ file: word, pattern: word })),
    privateEnv: v.optional(v.array(variable)),
    prefer: v.picklist(["id", "path"]),
  }),
  // `findRuleFault` has the better messages for what is inside.
  screen: v.optional(v.array(v.custom<ScreenRule>(() => true))),
  statusFile: v.optional(
    v.object({
      path: word,
      rules: v.array(
        v.object({ when: v.record(word, v.string()), state: v.picklist(AGENT_STATES) }),
      ),
      handover: v.optional(v.object({ from: word, to: word })),
    }),
  ),
  events: v.optional(
    v.looseObject({
      sessionId: words,
      placeholders: v.optional(texts),
      foreign: v.optional(v.array(conditions)),
      rules: v.array(
        v.looseObject({ on: words, when: v.optional(conditions), does: v.array(effect) }),
      ),
    }),
  ),
});

export const detection: v.GenericSchema<Detection> = v.object({
  found: v.boolean(),
  executable: v.optional(v.string()),
  configDir: v.string(),
  configDirExists: v.boolean(),
  configDirVariable: v.optional(variable),
});

export const changeReport: v.GenericSchema<unknown, ChangeReport> = v.object({
  changed: v.boolean(),
  files: v.array(
    v.pipe(
      v.object({
        path: v.string(),
        label: v.string(),
        owned: v.boolean(),
        executable: v.optional(v.boolean()),
        before: v.optional(v.string()),
        after: v.optional(v.string()),
      }),
      // JSON leaves out what is undefined.
      v.transform((file) => ({ before: undefined, after: undefined, ...file })),
    ),
  ),
  warnings: texts,
  notes: texts,
});

export const status: v.GenericSchema<IntegrationStatus> = v.object({
  state: v.picklist(["not-installed", "current", "outdated", "broken"]),
  path: v.string(),
  installedVersion: v.optional(count),
  version: count,
  reason: v.optional(v.string()),
  warnings: texts,
});

export const findings: v.GenericSchema<Finding[]> = v.array(
  v.object({
    check: v.string(),
    level: v.picklist(["ok", "note", "warning", "error"]),
    message: v.string(),
    fix: v.optional(v.string()),
  }),
);

export const command: v.GenericSchema<string[]> = v.pipe(texts, v.nonEmpty("is empty"));

/** @throws Error that says which part of `what` is wrong. */
export function checked<T>(schema: v.GenericSchema<unknown, T>, value: unknown, what: string): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const found = issue.received === "undefined" ? "is missing" : `is ${issue.received}`;
  const wanted = issue.received === "undefined" ? "" : `, not ${issue.expected}`;
  throw new Error(
    `${path ? `${path} in ` : ""}${what} ${issue.kind === "schema" ? found + wanted : issue.message}`,
  );
}
