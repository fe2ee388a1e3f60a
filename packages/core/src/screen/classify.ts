import {
  describeRegion,
  type RegionCutter,
  RegionText,
  regionCutter,
  rowsAround,
  squeeze,
  tidyScreen,
} from "./region.js";
import type {
  RuleSummary,
  Screen,
  ScreenMatcher,
  ScreenRegion,
  ScreenRule,
  ScreenVerdict,
} from "./rule.js";

const MAX_EVIDENCE_LENGTH = 400;

type RegionLookup = (cutter: RegionCutter) => RegionText | undefined;

/** Gives the text that matched, or `undefined` for no match. */
type Test = (lookUp: RegionLookup) => string[] | undefined;

interface CompiledRule {
  rule: ScreenRule;
  summary: RuleSummary;
  test: Test;
  modal: boolean | Test;
}

const compiledRules = new WeakMap<readonly ScreenRule[], CompiledRule[]>();

/**
 * Reads an agent's state from one screen. A list of rules is compiled on first use, so pass the
 * same array each time and do not change it.
 */
export function classifyScreen(
  rules: readonly ScreenRule[],
  given: Screen | string,
): ScreenVerdict {
  const screen = typeof given === "string" ? { text: given } : given;
  if (typeof screen?.text !== "string") {
    throw new TypeError("classifyScreen takes a screen's text, or { text, title }");
  }
  const lookUp = regionLookup(tidyScreen(screen));
  const evaluatedRules: (RuleSummary & { matched: boolean })[] = [];
  for (const { rule, summary, test, modal } of compileRules(rules)) {
    const found = test(lookUp);
    evaluatedRules.push({ ...summary, matched: found !== undefined });
    if (!found) continue;
    const takesNoText = typeof modal === "boolean" ? modal : modal(lookUp) !== undefined;
    return {
      state: rule.state,
      visible: rule.visible ?? false,
      hold: rule.hold ?? false,
      settleMs: (rule.settle ?? 0) * 1000,
      ...(takesNoText && { modal: true }),
      matchedRule: { ...summary, evidence: describeEvidence(found) },
      evaluatedRules,
    };
  }
  const unmatched = { visible: false, hold: false, settleMs: 0, evaluatedRules };
  return rules.length === 0
    ? { state: "unknown", ...unmatched, fallbackReason: "no_screen_rules" }
    : { state: "idle", ...unmatched, fallbackReason: "default_known_agent_idle_fallback" };
}

/** Whether one matcher holds. It is compiled each time, so this is not for every frame. */
export function matchesScreen(matcher: ScreenMatcher, screen: Screen): boolean {
  const test = compileMatcher(matcher, "screen", regionCutter);
  return test(regionLookup(tidyScreen(screen))) !== undefined;
}

/** Whether any rule reads OSC progress, which costs extra to follow under tmux. */
export function usesProgress(
  rules: readonly (ScreenMatcher & Pick<ScreenRule, "modal">)[],
): boolean {
  return rules.some(
    ({ region, all = [], any = [], not = [], modal }) =>
      region === "progress" ||
      usesProgress([...all, ...any, ...not, ...(typeof modal === "object" ? [modal] : [])]),
  );
}

function regionLookup(screen: Screen): RegionLookup {
  const regions = new Map<RegionCutter, RegionText | undefined>();
  return (cutter) => {
    if (!regions.has(cutter)) {
      const text = cutter(screen);
      regions.set(cutter, text === undefined ? undefined : new RegionText(text));
    }
    return regions.get(cutter);
  };
}

function describeEvidence(found: string[]): string {
  const rows = found.flatMap((text) => text.split("\n"));
  const shortened = rows.map((row) => row.trim().replace(/(.)\1{4,}/gu, "$1$1$1$1"));
  return [...new Set(shortened)].join("\n").slice(0, MAX_EVIDENCE_LENGTH);
}

function compileRules(rules: readonly ScreenRule[]): CompiledRule[] {
  const known = compiledRules.get(rules);
  if (known) return known;

  // Equal regions share a cutter, so that each is cut once per screen.
  const cutters = new Map<string, RegionCutter>();
  const cutterFor = (region: ScreenRegion): RegionCutter => {
    const key = JSON.stringify(region);
    const cutter = cutters.get(key) ?? regionCutter(region);
    cutters.set(key, cutter);
    return cutter;
  };
  const compiled = rules
    .map((rule) => ({
      rule,
      summary: {
        id: rule.id,
        priority: rule.priority ?? 0,
        region: describeRegion(rule.region ?? "screen"),
        state: rule.state,
      },
      test: compileMatcher(rule, "screen", cutterFor),
      modal:
        typeof rule.modal === "object"
          ? compileMatcher(rule.modal, rule.region ?? "screen", cutterFor)
          : (rule.modal ?? rule.state === "blocked"),
    }))
    .sort((a, b) => b.summary.priority - a.summary.priority);
  compiledRules.set(rules, compiled);
  return compiled;
}

function compileMatcher(
  matcher: ScreenMatcher,
  outerRegion: ScreenRegion,
  cutterFor: (region: ScreenRegion) => RegionCutter,
): Test {
  const { region = outerRegion, contains = [], regex = [], line = [] } = matcher;
  const cutter = cutterFor(region);
  const nested = (inner: ScreenMatcher): Test => compileMatcher(inner, region, cutterFor);
  const inRegion =
    (find: Finder): Test =>
    (lookUp) => {
      const text = lookUp(cutter);
      const found = text && find(text);
      return found === undefined ? undefined : [found];
    };

  return allOf([
    ...[regex].flat().map(regexFinder).map(inRegion),
    ...[line].flat().map(lineFinder).map(inRegion),
    ...[contains].flat().map(phraseFinder).map(inRegion),
    ...(matcher.all ?? []).map(nested),
    ...(matcher.any ? [anyOf(matcher.any.map(nested))] : []),
    ...(matcher.not ?? []).map(nested).map(negate),
  ]);
}

type Finder = (region: RegionText) => string | undefined;

function regexFinder(pattern: string): Finder {
  const regex = new RegExp(pattern, "iu");
  return ({ text }) => {
    const match = regex.exec(text);
    return match ? rowsAround(text, match) : undefined;
  };
}

function lineFinder(pattern: string): Finder {
  const regex = new RegExp(pattern, "iu");
  return ({ rows }) => rows.findLast((row) => regex.test(row));
}

function phraseFinder(phrase: string): Finder {
  const wanted = squeeze(phrase);
  return ({ squeezed }) => (squeezed.includes(wanted) ? phrase : undefined);
}

function allOf(tests: Test[]): Test {
  return (lookUp) => {
    const evidence: string[] = [];
    for (const test of tests) {
      const found = test(lookUp);
      if (!found) return undefined;
      evidence.push(...found);
    }
    return evidence;
  };
}

function anyOf(tests: Test[]): Test {
  return (lookUp) => {
    for (const test of tests) {
      const found = test(lookUp);
      if (found) return found;
    }
    return undefined;
  };
}

function negate(test: Test): Test {
  return (lookUp) => (test(lookUp) ? undefined : []);
}
