import { isCollection, isMap, isPair, isScalar, isSeq, type ParsedNode, stringify } from "yaml";
import { appendItems } from "./bracket-list.js";
import { isTable, putValue, valueAt } from "./data.js";
import { refusal, type Source, verified, wrongType } from "./source.js";
import {
  appendLines,
  applySplices,
  insertLines,
  insertLinesAbove,
  lineEnd,
  lineStart,
} from "./text.js";
import {
  followKeys,
  isAbsent,
  listOf,
  parseYaml,
  parseYamlFile,
  spanOf,
  type YamlCollection,
  type YamlPair,
} from "./yaml-parse.js";

/** Adds `item` to the end of the list at `key`, creating what is missing of it. */
export function addYamlItem(source: Source, key: readonly string[], item: string): string {
  const { root, data } = parseYamlFile(source);
  const steps = followKeys(source, root, key);
  const list = valueAt(data, key);
  if (Array.isArray(list) && list.includes(item)) return source.text;

  const pair = steps.at(-1)?.pair;
  const node = pair ? pair.value : root;
  const missing = key.slice(steps.length);
  assertEditable(source, data, key, steps.length, node, (pair?.key ?? root)?.range[0] ?? 0);

  const expected = data ?? {};
  if (Array.isArray(list)) list.push(item);
  else putValue(expected, key, [item]);
  const text = splice(source.text, { root, pair, node, missing, item: scalar(item) });
  return verified(source, text, parseYaml, expected);
}

function assertEditable(
  source: Source,
  data: unknown,
  key: readonly string[],
  depth: number,
  node: ParsedNode | null,
  offset: number,
): void {
  const path = key.slice(0, depth);
  const found = valueAt(data, path);
  const wantsList = depth === key.length;
  if (found === null) return;
  if (Array.isArray(found) && !wantsList && depth > 0) {
    throw refusal(
      source,
      offset,
      `"${path.join(".")}" is a plain list, but only "${key.join(".")}" is read`,
      `Move its items under "${key.slice(depth).join(".")}:" and run this again.`,
    );
  }
  if (!(wantsList ? Array.isArray(found) : isTable(found))) {
    throw wrongType(source, offset, path, found, wantsList ? "a list" : "a mapping");
  }
  const isMerged = !wantsList && valueAt(found, key.slice(depth, depth + 1)) !== undefined;
  if (isMerged || !isCollection(node)) {
    throw refusal(
      source,
      offset,
      `"${key.join(".")}" comes from an alias, so an edit would change other settings too`,
      "Write the list out in that place and run this again.",
    );
  }
}

interface Addition {
  root: ParsedNode | null;
  /** The deepest pair that exists, and its value; at the top, no pair and the root. */
  pair: YamlPair | undefined;
  node: ParsedNode | null;
  /** The keys to create below it. */
  missing: readonly string[];
  item: string;
}

function splice(text: string, { root, pair, node, missing, item }: Addition): string {
  const unit = indentUnit(text, root);
  const block = (column: number): string[] =>
    [...missing.map((name) => `${scalar(name)}:`), `- ${item}`].map(
      (line, depth) => " ".repeat(column + depth * unit) + line,
    );
  const flow = missing.reduceRight((inner, name) => `{${scalar(name)}: ${inner}}`, `[${item}]`);

  if (isMap(node) || isSeq(node)) {
    if (!node.flow) return addToBlock(text, node, block(columnOf(text, node)));
    const style = { space: " ", unit: " ".repeat(unit), expand: false };
    return applySplices(text, appendItems(text, listOf(node), [() => flow.slice(1, -1)], style));
  }
  if (node && !isAbsent(node)) return applySplices(text, [{ ...spanOf(node), text: flow }]);
  if (!pair) return appendLines(text, block(0));
  const column = pair.key.range[0] - lineStart(text, pair.key.range[0]);
  return insertLines(
    text,
    afterInnerComments(text, pair.key.range[1], column),
    block(column + unit),
  );
}

function addToBlock(text: string, collection: YamlCollection, lines: readonly string[]): string {
  const last = lastWritten(collection);
  // The line breaks after a `|` or `>` text can be part of it, so nothing may be added there.
  if (isScalar(last) && last.type?.startsWith("BLOCK")) {
    return insertLinesAbove(text, collection.range[0], lines);
  }
  const end = afterInnerComments(text, last.range[1], columnOf(text, collection));
  return insertLines(text, end, lines);
}

/** The last scalar, alias or flow collection inside a node. */
function lastWritten(node: ParsedNode): ParsedNode {
  if (!(isMap(node) || isSeq(node)) || node.flow) return node;
  const last = node.items.at(-1) ?? node;
  if (!isPair(last)) return last === node ? node : lastWritten(last);
  return lastWritten(last.value ?? last.key);
}

/** Steps over the comments that belong to the line at `offset`: deeper ones, and disabled items. */
function afterInnerComments(text: string, offset: number, column: number): number {
  const comment = /(?:\r\n?|\n)( *)#( *- )?[^\r\n]*/y;
  for (let end = lineEnd(text, offset); ; end = comment.lastIndex) {
    comment.lastIndex = end;
    const [, indent, dash] = comment.exec(text) ?? [];
    if (indent === undefined || (indent.length <= column && !dash)) return end;
  }
}

function columnOf(text: string, { range: [start] }: ParsedNode): number {
  const line = text.slice(lineStart(text, start), start + 1);
  return line.search(/\S/);
}

function indentUnit(text: string, root: ParsedNode | null): number {
  if (!isMap(root)) return 2;
  const nested = root.items.find(({ value }) => isMap(value) && !value.flow)?.value;
  return nested ? Math.max(1, columnOf(text, nested) - columnOf(text, root)) : 2;
}

/** Quoted where a plain scalar would be misread, in a flow list too. */
function scalar(value: string): string {
  const options = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;
  return stringify([value], options).trim().slice(1, -1);
}
