import * as v from "valibot";
import type { InputFacts } from "./input.js";
import { squeeze } from "./region.js";
import type { RowRange, ScreenMatcher, ScreenRule } from "./rule.js";

const MAX_PATTERN_LENGTH = 1000;
const MAX_SETTLE_SECONDS = 600;

/** What is wrong with an adapter's rules, by the standard that users' rules are held to. */
export function findRuleFault(rules: unknown): string | undefined {
  const { issues } = v.safeParse(fileSchema(), { rules }, { abortEarly: true });
  return issues && describeIssue("screen", issues[0]);
}

/** What is wrong with an adapter's `input`. */
export function findInputFault(input: unknown): string | undefined {
  const [issue] = v.safeParse(inputSchema(), input, { abortEarly: true }).issues ?? [];
  return issue && ["input", v.getDotPath(issue) ?? []].flat().join(".") + describeCause(issue);
}

export function describeIssue(source: string, issue: v.BaseIssue<unknown>): string {
  return [source, ...describePosition(issue)].join(", ") + describeCause(issue);
}

/** Such as `rule 2 ("busy")` and `any[1].regex`. */
function describePosition({ path = [] as never }: v.BaseIssue<unknown>): string[] {
  const [, rule, ...inside] = path;
  if (!rule) return path.map(({ key }) => `key ${String(key)}`);
  const id = v.is(v.object({ id: v.string() }), rule.value) ? ` ("${rule.value.id}")` : "";
  const keys = inside.map(({ key }) => (typeof key === "number" ? `[${key + 1}]` : `.${key}`));
  const position = [`rule ${Number(rule.key) + 1}${id}`];
  return keys.length === 0 ? position : [...position, `key ${keys.join("").slice(1)}`];
}

function describeCause({ kind, expected, received, message }: v.BaseIssue<unknown>): string {
  if (kind !== "schema") return `: ${message}`;
  if (expected === "never") return ": unknown key";
  if (received === "undefined") return ": missing";
  return `: expected ${expected}, found ${received}`;
}

function patternFault(pattern: string): string | undefined {
  try {
    new RegExp(pattern, "u");
    return undefined;
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

function testsSomething({ contains, regex, line, all, any, not }: ScreenMatcher): boolean {
  return [contains, regex, line, all, any, not].some((test) => test !== undefined);
}

function oneOrMore(item: v.GenericSchema<string>): v.GenericSchema<string | string[]> {
  const list = v.pipe(v.array(item), v.nonEmpty("the list is empty"));
  return v.lazy((input) => (Array.isArray(input) ? list : item));
}

interface Parts {
  pattern: v.GenericSchema<string>;
  count: v.GenericSchema<number>;
  range: v.GenericSchema<RowRange>;
  matcher: v.GenericSchema<ScreenMatcher>;
  rule: v.GenericSchema<ScreenRule>;
}

function parts(): Parts {
  const pattern = v.pipe(
    v.string(),
    v.normalize("NFC"),
    v.nonEmpty("the pattern is empty"),
    // In double quotes TOML turns `\b` into a backspace, which would silently never match.
    v.check(
      (source) => !source.includes("\b"),
      "holds a control character: put the pattern in single quotes",
    ),
    v.maxLength(MAX_PATTERN_LENGTH, `over ${MAX_PATTERN_LENGTH} characters`),
    v.check(
      (source) => patternFault(source) === undefined,
      ({ input }) => String(patternFault(input)),
    ),
  );
  const phrase = v.pipe(
    v.string(),
    v.normalize("NFC"),
    v.check((text) => squeeze(text) !== "", "the phrase has only spaces and box edges"),
  );
  const count = v.pipe(
    v.number(),
    v.check((rows) => Number.isInteger(rows) && rows > 0, "expected a whole number from 1"),
  );
  const seconds = v.pipe(
    v.number(),
    v.check(
      (time) => time >= 0 && time <= MAX_SETTLE_SECONDS,
      `expected 0 to ${MAX_SETTLE_SECONDS} seconds`,
    ),
  );
  const range = v.strictObject({
    above: v.optional(pattern),
    from: v.optional(pattern),
    below: v.optional(pattern),
    first: v.optional(count),
    last: v.optional(count),
  });
  const named = v.picklist([
    "screen",
    "title",
    "progress",
    "below_rule",
    "below_prompt",
    "prompt_box",
  ]);

  const noTest = "has nothing to match: add contains, regex, line, all, any or not";
  const matchers: v.GenericSchema<ScreenMatcher[]> = v.pipe(
    v.array(v.lazy(() => matcher)),
    v.nonEmpty("the list is empty"),
  );
  const matcherFields = {
    region: v.optional(
      v.lazy((input) => (typeof input === "object" && !Array.isArray(input) ? range : named)),
    ),
    contains: v.optional(oneOrMore(phrase)),
    regex: v.optional(oneOrMore(pattern)),
    line: v.optional(oneOrMore(pattern)),
    all: v.optional(matchers),
    any: v.optional(matchers),
    not: v.optional(matchers),
  };
  const matcher: v.GenericSchema<ScreenMatcher> = v.pipe(
    v.strictObject(matcherFields),
    v.check((fields) => testsSomething(fields), noTest),
  );
  const rule = v.pipe(
    v.strictObject({
      id: v.pipe(v.string(), v.nonEmpty("the id is empty")),
      state: v.picklist(["idle", "working", "blocked", "unknown"]),
      priority: v.optional(v.pipe(v.number(), v.integer("expected a whole number"))),
      visible: v.optional(v.boolean()),
      hold: v.optional(v.boolean()),
      settle: v.optional(seconds),
      modal: v.optional(v.lazy((input) => (typeof input === "object" ? matcher : v.boolean()))),
      ...matcherFields,
    }),
    v.check((fields) => testsSomething(fields), noTest),
  );
  return { pattern, count, range, matcher, rule };
}

export function fileSchema(): v.GenericSchema<{ rules: ScreenRule[] }> {
  return v.strictObject({
    rules: v.pipe(
      v.array(parts().rule),
      v.nonEmpty("the list is empty"),
      v.checkItems(
        ({ id }, index, rules) => rules.findIndex((other) => other.id === id) === index,
        "an earlier rule has this id",
      ),
    ),
  });
}

function inputSchema(): v.GenericSchema<InputFacts> {
  const { pattern, count, range, matcher } = parts();
  const word = v.pipe(v.string(), v.regex(/^[^\s\p{Cc}]+$/u, "expected one word"));
  const columns = v.strictObject({
    from: v.optional(pattern),
    before: v.optional(pattern),
    width: v.optional(count),
    centredBefore: v.optional(pattern),
  });
  const part = {
    when: v.optional(matcher),
    columns: v.optional(columns),
    region: range,
    omit: v.optional(v.array(pattern)),
  };
  const keys = v.strictObject({
    when: v.optional(matcher),
    pick: v.optional(
      v.lazy((input) =>
        typeof input === "object" ? v.record(v.string(), word) : v.picklist(["number", "arrows"]),
      ),
    ),
    typed: v.optional(pattern),
    deny: v.optional(v.pipe(v.array(word), v.nonEmpty("the list is empty"))),
    endsDenial: v.optional(v.boolean()),
  });
  const dialog = v.strictObject({
    ...part,
    heading: v.optional(pattern),
    option: v.optional(pattern),
    buttons: v.optional(pattern),
    described: v.optional(v.boolean()),
    summary: v.optional(pattern),
    truncated: v.optional(v.lazy((input) => (typeof input === "object" ? matcher : v.boolean()))),
    keys: v.optional(keys),
  });
  const box = v.strictObject({
    ...part,
    placeholder: v.optional(pattern),
    floatingMenus: v.optional(v.boolean()),
  });
  return v.strictObject({
    dialogs: v.optional(v.array(dialog)),
    promptBoxes: v.optional(v.array(box)),
    commandPrefixes: v.optional(v.array(word)),
    ignoresEarlyEnter: v.optional(v.boolean()),
    showsBoxEarly: v.optional(v.boolean()),
    needsEnterApart: v.optional(v.boolean()),
  });
}
