import { stringify } from "smol-toml";
import { appendItems, keptComments, removeItems } from "./bracket-list.js";
import { type DataPath, isTable, kindOf, putValue, sameData, valueAt } from "./data.js";
import { type Source, verified, wrongType } from "./source.js";
import {
  appendLines,
  applySplices,
  indentAt,
  insertLines,
  insertLinesAbove,
  removeLines,
} from "./text.js";
import {
  commentsIn,
  findPair,
  offsetOf,
  scanToml,
  startsWith,
  type TomlLayout,
} from "./toml-layout.js";
import { parseToml } from "./toml-parse.js";

export type TomlValue = string | number | boolean | readonly string[];

export const INLINE_STYLE = { space: " ", unit: "  ", expand: false };

function renderKey(key: DataPath): string {
  return key.map((step) => (/^[\w-]+$/.test(`${step}`) ? step : JSON.stringify(step))).join(".");
}

function renderValue(value: TomlValue): string {
  return stringify({ value }).slice("value = ".length).trimEnd();
}

export function renderPair(key: DataPath, value: TomlValue): string {
  return `${renderKey(key)} = ${renderValue(value)}`;
}

/** Sets a key in whichever form its table has: header, dotted or inline. Refuses another type. */
export function setTomlKey(source: Source, key: readonly string[], value: TomlValue): string {
  const data = parseToml(source);
  if (sameData(valueAt(data, key), value)) return source.text;
  const layout = scanToml(source);
  for (let depth = 1; depth <= key.length; depth++) {
    const path = key.slice(0, depth);
    const found = valueAt(data, path);
    const isLeaf = depth === key.length;
    if (found === undefined || (isLeaf ? kindOf(found) === kindOf(value) : isTable(found)))
      continue;
    throw wrongType(
      source,
      offsetOf(layout, path),
      path,
      found,
      isLeaf ? kindOf(value) : "a table",
    );
  }
  putValue(data, key, value);
  return verified(source, spliceKey(source.text, layout, key, value), parseToml, data);
}

function spliceKey(text: string, layout: TomlLayout, key: DataPath, value: TomlValue): string {
  const existing = findPair(layout, key);
  if (existing) {
    return applySplices(text, [{ ...existing.pair.value, text: renderValue(value) }]);
  }
  const table = key.slice(0, -1);
  const { path, pairs, header, inline } = layout.sections
    .filter((section) => startsWith(table, section.path))
    .reduce((closest, section) => (section.path.length > closest.path.length ? section : closest));
  const line = renderPair(key.slice(path.length), value);
  if (inline) return applySplices(text, appendItems(text, inline, [() => line], INLINE_STYLE));
  // The section's last pair, or for a dotted table the last pair that belongs to it.
  const neighbour = pairs.findLast((pair) => startsWith(pair.path, table));
  if (!neighbour && path.length < table.length) {
    return appendSection(text, [`[${renderKey(table)}]`, renderPair(key.slice(-1), value)]);
  }
  const above = neighbour ?? header;
  if (!above) return insertLinesAbove(text, 0, [line]);
  return insertLines(text, above.end, [indentAt(text, above.start) + line]);
}

export function appendSection(text: string, lines: readonly string[]): string {
  return appendLines(text, text === "" ? lines : ["", ...lines]);
}

/** Removes a key-value pair, if there is one, and keeps its comments. */
export function removeTomlKey(source: Source, key: readonly string[]): string {
  const { text } = source;
  // Parsing is most of an install's time, and only an escape could spell the name another way.
  if (!text.includes(key.at(-1) ?? "") && !text.includes("\\")) return text;
  const data = parseToml(source);
  if (valueAt(data, key) === undefined) return text;
  const layout = scanToml(source);
  const found = findPair(layout, key);
  if (!found) return text;

  const { section, pair } = found;
  // A table that dotted keys alone make up goes with the last of them.
  for (let depth = key.length; depth > section.path.length; depth--) {
    const table = valueAt(data, key.slice(0, depth - 1)) as object;
    Reflect.deleteProperty(table, key[depth - 1] as string);
    if (Object.keys(table).length > 0) break;
  }
  if (!section.inline) {
    const comments = keptComments(text, pair, commentsIn(text, layout, pair)).trimEnd();
    return verified(source, removeLines(text, [{ ...pair, text: comments }]), parseToml, data);
  }
  const indexes = new Set([section.pairs.indexOf(pair)]);
  const splices = removeItems(text, section.inline, indexes, (item) =>
    commentsIn(text, layout, item),
  );
  return verified(source, applySplices(text, splices), parseToml, data);
}
