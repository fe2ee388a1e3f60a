import { type DataPath, isTable, type JsonValue, sameData, valueAt } from "../edit/data.js";
import { type JsonAssignment, removeJsonValues, setJsonValues } from "../edit/json.js";
import { findLooseSyntax, parseJson } from "../edit/json-parse.js";
import { BOM, type Source } from "../edit/source.js";
import type { Change, HookCommand, Installation, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig, readJson } from "./config-file.js";
import { isDeclared } from "./declared-entry.js";
import { commandsFor, isOurCommand, ourLines } from "./our-command.js";

/** What an agent's JSON parser takes. `false`: it ignores the whole file. Absent: not known. */
export interface JsonDialect {
  comments?: boolean;
  trailingCommas?: boolean;
  bom?: boolean;
}

export interface JsonHooksOptions extends ConfigFile {
  script: HookCommand;
  /** The keys down to the object of events: `["hooks"]`, or `[]` for the top level. */
  at: readonly string[];
  /** The events to register. With none, our entries are removed and no file is created. */
  events: readonly string[];
  /** The whole list item for a command: a group `{ matcher, hooks: [...] }` or a flat entry. */
  entry: (command: string, event: string) => JsonValue;
  /** The file is Nagi's own, in a folder of hook files. Uninstall deletes it, unless the user has added to it. */
  ownFile?: boolean;
  accepts?: JsonDialect;
}

/**
 * Registers a hook script in a JSON file that maps events to lists. Install leaves one entry of
 * ours on each of `events` and none elsewhere; the user's entries keep their bytes and order.
 */
export function jsonHooks(options: JsonHooksOptions): Change {
  const { script, file, at, events, entry, label, ownFile } = options;
  return {
    facts: { file, hooks: { script, at, events: () => events } },
    install(plan: Plan, { displayName }: Installation): void {
      const present = valueAt(readJson(plan, file), at);
      const command = commandsFor(script, plan, file, present);
      const wanted = new Map(events.map((event) => [event, entry(command(event), event)]));
      const declared = isDeclared(script, plan, file, entriesIn(present), [...wanted]);
      editConfig(
        plan,
        options,
        (source) => (declared ? source.text : reconcile(source, options, wanted)),
        ownFile,
      );
      if (events.length > 0) warnIfIgnored(plan, options, displayName);
    },
    uninstall(plan: Plan): void {
      editConfig(plan, options, (source) => reconcile(source, options, new Map()));
      if (ownFile && isBare(plan, options)) plan.write(file, undefined, { owned: true, label });
    },
    registered: (plan, event) => ourLines(script, valueAt(readJson(plan, file), [...at, event])),
  };
}

/** Whether a file holds nothing but empty objects, so that deleting it loses nothing. */
function isBare(plan: Plan, { file }: JsonHooksOptions): boolean {
  const isEmpty = (data: unknown): boolean => isTable(data) && Object.values(data).every(isEmpty);
  return (
    isEmpty(readJson(plan, file) ?? {}) &&
    findLooseSyntax(plan.read(file) ?? "").comments === undefined
  );
}

function entriesIn(lists: unknown): [event: string, entry: unknown][] {
  return Object.entries(isTable(lists) ? lists : {}).flatMap(([event, list]) =>
    Array.isArray(list) ? list.map((item): [string, unknown] => [event, item]) : [],
  );
}

function reconcile(
  source: Source,
  { at, script }: JsonHooksOptions,
  wanted: ReadonlyMap<string, JsonValue>,
): string {
  const found = valueAt(parseJson(source), at);
  const assignments: JsonAssignment[] = [];
  const removals: DataPath[] = [];
  for (const event of new Set([...wanted.keys(), ...(isTable(found) ? Object.keys(found) : [])])) {
    const list = valueAt(found, [event]);
    const items: unknown[] = Array.isArray(list) ? list : [];
    const ours = items.flatMap((item, index) =>
      ownedParts(item, script, source.path).map((part): DataPath => [index, ...part]),
    );
    const value = wanted.get(event);
    let kept: DataPath | undefined;
    if (value !== undefined) {
      // An agent may key its trust by position, so an entry is kept or replaced where it stands.
      const exact = ours.find((path) => path.length === 1 && sameData(valueAt(items, path), value));
      kept = exact ?? ours.find((path) => path.length === 1);
      if (!exact) assignments.push({ path: [...at, event, ...(kept ?? [items.length])], value });
    }
    for (const path of ours) if (path !== kept) removals.push([...at, event, ...path]);
  }
  return removeJsonValues({ ...source, text: setJsonValues(source, assignments) }, removals);
}

/** Paths within a list item that are ours: the item itself, or our hooks in a shared group. */
function ownedParts(item: unknown, script: HookCommand, file: string): DataPath[] {
  const isOurs = (hook: unknown): boolean =>
    ["command", "bash"].some((field) => isOurCommand(script, file, valueAt(hook, [field])));
  const group = valueAt(item, ["hooks"]);
  if (!Array.isArray(group)) return isOurs(item) ? [[]] : [];
  const parts = group.flatMap((hook, index) => (isOurs(hook) ? [["hooks", index]] : []));
  return parts.length > 0 && parts.length === group.length ? [[]] : parts;
}

function warnIfIgnored(plan: Plan, { file, accepts = {} }: JsonHooksOptions, agent: string): void {
  const text = plan.read(file) ?? "";
  const hasBom = text.startsWith(BOM);
  const loose = findLooseSyntax(hasBom ? text.slice(1) : text);
  const faults = [
    [accepts.bom, hasBom ? 1 : undefined, "a byte order mark", "Save it as UTF-8 without one."],
    [accepts.comments, loose.comments, "a comment", "Remove its comments."],
    [accepts.trailingCommas, loose.trailingCommas, "a trailing comma", "Remove such commas."],
  ] as const;
  for (const [accepted, line, fault, fix] of faults) {
    if (accepted !== false || line === undefined) continue;
    plan.warn(
      `${agent} ignores ${plan.resolve(file)} because it has ${fault} (line ${line}), so the hook will not run. ${fix}`,
    );
  }
}
