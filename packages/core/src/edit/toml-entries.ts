import { appendItems, removeItems } from "./bracket-list.js";
import { sameData } from "./data.js";
import { refusal, type Source, verified, wrongType } from "./source.js";
import {
  applySplices,
  previousLineEnd,
  removeLines,
  type Span,
  skipBlanksBack,
  startsLine,
} from "./text.js";
import { appendSection, INLINE_STYLE, removeTomlKey, renderPair, type TomlValue } from "./toml.js";
import { commentsIn, findPair, offsetOf, scanToml, type TomlLayout } from "./toml-layout.js";
import { parseToml } from "./toml-parse.js";

/** Our share of a top-level list of tables. */
export interface TomlEntries {
  key: string;
  /** The comment lines around our `[[key]]` tables. They may get lost, so they identify nothing. */
  markers: readonly [open: string, close: string];
  /** Every key that one of our entries can have. */
  fields: readonly string[];
  owns(entry: unknown): boolean;
}

type Table = Record<string, unknown>;
type Entry = Readonly<Record<string, TomlValue>>;

/** Makes our entries exactly `wanted`, after the user's unless they are right already. */
export function setTomlEntries(
  source: Source,
  list: TomlEntries,
  wanted: readonly Entry[],
): string {
  const data = parseToml(source);
  const found = data[list.key] ?? [];
  if (!Array.isArray(found)) {
    if (wanted.length === 0) return source.text;
    const offset = offsetOf(scanToml(source), [list.key]);
    throw wrongType(source, offset, [list.key], found, `a list of [[${list.key}]] tables`);
  }
  const ours = found.filter(list.owns);
  if (wanted.length > 0 && sameData(ours, wanted)) return source.text;
  const hasTraces = ours.length > 0 || list.markers.some((marker) => source.text.includes(marker));
  const text = hasTraces ? removeEntries(source, data, list) : source.text;
  return wanted.length > 0 ? appendEntries({ ...source, text }, data, list, wanted) : text;
}

function appendEntries(
  source: Source,
  data: Table,
  list: TomlEntries,
  wanted: readonly Entry[],
): string {
  const { key, markers } = list;
  const theirs = data[key] as unknown[] | undefined;
  const expected = { ...data, [key]: [...(theirs ?? []), ...wanted] };
  const entries = wanted.map((entry) =>
    Object.entries(entry).map(([field, value]) => renderPair([field], value)),
  );

  // `[[key]]` cannot follow `key = [...]`: a list with entries takes ours, and an empty one goes.
  const inline = theirs?.length && findPair(scanToml(source), [key])?.pair.value;
  if (inline && "items" in inline) {
    const renders = entries.map((pairs) => () => `{ ${pairs.join(", ")} }`);
    const splices = appendItems(source.text, inline, renders, INLINE_STYLE);
    return verified(source, applySplices(source.text, splices), parseToml, expected);
  }
  const text = theirs?.length === 0 ? removeTomlKey(source, [key]) : source.text;
  const tables = entries.flatMap((pairs) => ["", `[[${key}]]`, ...pairs]).slice(1);
  const block = [markers[0], ...tables, markers[1]];
  return verified(source, appendSection(text, block), parseToml, expected);
}

/** Also updates `data` to what the returned text holds. */
function removeEntries(source: Source, data: Table, list: TomlEntries): string {
  const { text } = source;
  const { key } = list;
  const layout = scanToml(source);
  const entries = (data[key] ?? []) as unknown[];
  const indexes = new Set(entries.flatMap((entry, index) => (list.owns(entry) ? [index] : [])));
  const theirs = entries.filter((_, index) => !indexes.has(index));
  data[key] = theirs;

  const inline = findPair(layout, [key])?.pair.value;
  if (inline && "items" in inline) {
    if (indexes.size === 0) return text;
    const splices = removeItems(text, inline, indexes, (item) => commentsIn(text, layout, item));
    return verified(source, applySplices(text, splices), parseToml, data);
  }
  if (theirs.length === 0) delete data[key];
  const markers = layout.comments.filter(
    ({ start, end }) =>
      startsLine(text, start) && list.markers.includes(text.slice(start, end).trimEnd()),
  );
  const lines = [...markers, ...tableLines(source, layout, list, indexes)];
  const blanks = lines.flatMap((line) => blankLineAbove(text, line));
  return verified(source, removeLines(text, [...lines, ...blanks]), parseToml, data);
}

/** The header and pairs of each of our tables, one by one, so that comments among them stay. */
function tableLines(
  source: Source,
  layout: TomlLayout,
  { key, fields }: TomlEntries,
  indexes: ReadonlySet<number>,
): Span[] {
  return layout.sections.flatMap(({ path, pairs, header }) => {
    if (!header || path.length !== 2 || path[0] !== key || !indexes.has(path[1] as number))
      return [];
    // A line added to the end of the file lands in our last table, even below the closing marker.
    const stray = pairs.find((pair) => !fields.includes(pair.path[2] as string));
    if (stray) {
      throw refusal(
        source,
        stray.start,
        `a setting that is not Nagi's stands in one of Nagi's [[${key}]] tables`,
        "Move that line to the table it belongs to, or above all tables, and run this again.",
      );
    }
    return [header, ...pairs];
  });
}

function blankLineAbove(text: string, { start }: Span): Span[] {
  if (skipBlanksBack(text, start) === 0) return [];
  const end = previousLineEnd(text, start);
  return startsLine(text, end) ? [{ start: end, end }] : [];
}
