import { isScalar, isSeq, type YAMLSeq } from "yaml";
import { removeItems } from "./bracket-list.js";
import { putValue, valueAt } from "./data.js";
import { refusal, type Source, verified } from "./source.js";
import { applySplices, lineEnd, removeLines, type Span } from "./text.js";
import {
  followKeys,
  listOf,
  parseYaml,
  parseYamlFile,
  spanOf,
  type YamlCollection,
  type YamlStep,
} from "./yaml-parse.js";

/** Removes `item` from the list at `key`, and the keys that `addYamlItem` would have created. */
export function removeYamlItem(source: Source, key: readonly string[], item: string): string {
  const { text } = source;
  const { root, data } = parseYamlFile(source);
  const values = valueAt(data, key);
  if (!Array.isArray(values) || !values.includes(item)) return text;

  const steps = followKeys(source, root, key);
  const list = steps[key.length - 1]?.pair.value;
  if (!isSeq(list)) {
    throw refusal(
      source,
      text.indexOf(item),
      `"${key.join(".")}" comes from an alias, so an edit would change other settings too`,
      `Remove ${item} there yourself and run this again.`,
    );
  }
  let indexes = new Set(
    list.items.flatMap((node, index) => (isScalar(node) && node.value === item ? [index] : [])),
  );
  for (const value of values.splice(0)) if (value !== item) values.push(value);

  // Climb for as long as the removal empties a collection that only we can have made.
  let collection: YamlCollection = list;
  let spans = list.flow ? [] : itemLines(list, indexes);
  let depth = key.length;
  for (const step of steps.toReversed()) {
    if (indexes.size < collection.items.length || !isDisposable(text, step, collection)) break;
    collection = step.map;
    indexes = new Set([step.map.items.indexOf(step.pair)]);
    const { start, end } = spanOf(step.pair.key);
    spans = [...spans, { start, end: lineEnd(text, end) }];
    depth--;
    Reflect.deleteProperty(valueAt(data, key.slice(0, depth)) as object, key[depth] as string);
  }

  if (collection.flow) {
    const splices = removeItems(text, listOf(collection), indexes, (span) =>
      commentsIn(text, span),
    );
    return verified(source, applySplices(text, splices), parseYaml, data);
  }
  // A block with nothing left in it reads as null.
  const isEmptied = indexes.size === collection.items.length;
  if (isEmptied) putValue(data, key.slice(0, depth), null);
  return verified(
    source,
    removeLines(text, spans),
    parseYaml,
    isEmptied && depth === 0 ? null : data,
  );
}

/** Each chosen item of a block list, from its dash. */
function itemLines(list: YAMLSeq.Parsed, indexes: ReadonlySet<number>): Span[] {
  const tokens = list.srcToken?.type === "block-seq" ? list.srcToken.items : [];
  const dashes = tokens.flatMap(({ start }) => start.filter(({ type }) => type === "seq-item-ind"));
  return list.items.flatMap((node, index) => {
    const dash = dashes[index];
    return dash && indexes.has(index) ? [{ start: dash.offset, end: node.range[1] }] : [];
  });
}

/** We write new keys in the style of their parent, and with no comment or anchor. */
function isDisposable(text: string, { map, pair }: YamlStep, value: YamlCollection): boolean {
  if (Boolean(map.flow) !== Boolean(value.flow) || value.anchor || value.tag) return false;
  const end = value.range[value.flow ? 1 : 0];
  return commentsIn(text, { start: pair.key.range[0], end }).length === 0;
}

function commentsIn(text: string, { start, end }: Span): string[] {
  return text.slice(start, end).match(/(?<=\s)#[^\r\n]*/g) ?? [];
}
