import { getNodeValue, type Node, visit } from "jsonc-parser";
import {
  appendItems,
  type BracketList,
  keptComments,
  type ListStyle,
  removeItems,
  SLASH_PUNCTUATION,
} from "./bracket-list.js";
import { type DataPath, type JsonValue, putValue, valueAt } from "./data.js";
import { parseJson, parseJsonTree } from "./json-parse.js";
import { duplicateKey, type Source, verified, wrongType } from "./source.js";
import {
  appendLines,
  applySplices,
  indentAt,
  lineBreakOf,
  type Span,
  type Splice,
  startsLine,
} from "./text.js";

export interface JsonAssignment {
  /** Missing objects are created. A last step one past the end of a list, or 0 in none, appends. */
  path: DataPath;
  value: JsonValue;
}

/** Sets values, each in the layout of its surroundings. No path may lie within another. */
export function setJsonValues(source: Source, assignments: readonly JsonAssignment[]): string {
  if (assignments.length === 0) return source.text;
  const root = parseJsonTree(source);
  if (!root)
    return setJsonValues({ ...source, text: appendLines(source.text, ["{}"]) }, assignments);

  const { text } = source;
  const style = styleOf(text, root);
  const expected: unknown = getNodeValue(root);
  const splices: Splice[] = [];
  const additions = new Map<Node, Record<string, JsonValue>>();
  for (const { path, value } of assignments) {
    const { node, depth } = descend(source, root, path);
    if (depth === path.length) {
      const span = spanOf(node);
      const indent = startsLine(text, node.offset) ? indentAt(text, node.offset) : undefined;
      const comments = keptComments(text, span, commentsIn(text, span));
      splices.push({ ...span, text: comments + render(text, value, indent, style) });
      putValue(expected, path, value);
      continue;
    }
    const startsList = depth < path.length - 1 && typeof path.at(-1) === "number";
    const [newPath, newValue] = startsList ? [path.slice(0, -1), [value]] : [path, value];
    const children = additions.get(node) ?? {};
    additions.set(node, children);
    putValue(children, newPath.slice(depth).map(String), newValue);
    putValue(expected, newPath, newValue);
  }
  for (const [node, children] of additions) {
    const renders = Object.entries(children).map(([key, value]) => (indent: string | undefined) => {
      const name = node.type === "object" ? `${JSON.stringify(key)}:${style.space}` : "";
      return name + render(text, value, indent, style);
    });
    const expand = !node.parent || startsLine(text, entryOf(node).offset);
    splices.push(...appendItems(text, listOf(node), renders, { ...style, expand }));
  }
  return verified(source, applySplices(text, splices), parseJson, expected);
}

/** Removes existing values, and with them each container left with neither data nor comment. */
export function removeJsonValues(source: Source, paths: readonly DataPath[]): string {
  const root = paths.length > 0 ? parseJsonTree(source) : undefined;
  if (!root) return source.text;
  const { text } = source;
  const removals = new Map<Node, { path: DataPath; entries: Set<Node> }>();
  const remove = (node: Node, path: DataPath): void => {
    const entry = entryOf(node);
    const container = entry.parent as Node;
    const removal = removals.get(container) ?? { path: path.slice(0, -1), entries: new Set() };
    removals.set(container, removal);
    removal.entries.add(entry);
    const isEmptied = removal.entries.size === container.children?.length;
    if (isEmptied && container.parent && commentsIn(text, spanOf(container)).length === 0) {
      removals.delete(container);
      remove(container, removal.path);
    }
  };
  for (const path of paths) remove(descend(source, root, path).node, path);

  const expected: unknown = getNodeValue(root);
  const targets = [...removals].map(([container, { path, entries }]) => {
    const indexes = container.children?.flatMap((child, at) => (entries.has(child) ? [at] : []));
    return { container, data: valueAt(expected, path), indexes: new Set(indexes) };
  });
  const splices = targets.flatMap(({ container, data, indexes }) => {
    deleteChildren(container, data, indexes);
    return removeItems(text, listOf(container), indexes, (span) => commentsIn(text, span));
  });
  return verified(source, applySplices(text, splices), parseJson, expected);
}

function deleteChildren(container: Node, data: unknown, indexes: ReadonlySet<number>): void {
  if (Array.isArray(data)) {
    for (const [index, item] of data.splice(0).entries()) if (!indexes.has(index)) data.push(item);
    return;
  }
  for (const index of indexes) {
    Reflect.deleteProperty(data as object, container.children?.[index]?.children?.[0]?.value);
  }
}

/** Follows `path` as far as it exists. Refuses a step of the wrong type, or one set twice. */
function descend(source: Source, root: Node, path: DataPath): { node: Node; depth: number } {
  let node = root;
  for (const [depth, step] of path.entries()) {
    const [type, kind] = typeof step === "number" ? ["array", "a list"] : ["object", "an object"];
    if (node.type !== type) {
      throw wrongType(source, node.offset, path.slice(0, depth), getNodeValue(node), kind);
    }
    const children = node.children ?? [];
    let child = children[step as number];
    if (typeof step === "string") {
      const [first, second] = children.filter(({ children }) => children?.[0]?.value === step);
      if (second) throw duplicateKey(source, second.offset, path.slice(0, depth + 1));
      child = first?.children?.[1];
    }
    if (!child) return { node, depth };
    node = child;
  }
  return { node, depth: path.length };
}

/** A value together with its key, if it has one. */
function entryOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function listOf(node: Node): BracketList {
  const items = (node.children ?? []).map(spanOf);
  return { ...spanOf(node), items, punctuation: SLASH_PUNCTUATION };
}

function commentsIn(text: string, { start, end }: Span): string[] {
  const comments: string[] = [];
  const part = text.slice(start, end);
  // The brackets let a run of several items be read to its end.
  const wrapped = `[${part}\n]`;
  visit(wrapped, {
    onComment: (offset, length) => void comments.push(wrapped.slice(offset, offset + length)),
  });
  return comments;
}

type JsonStyle = Omit<ListStyle, "expand">;

function styleOf(text: string, root: Node): JsonStyle {
  const first = root.children?.[0];
  if (first?.colonOffset === undefined) return { unit: "  ", space: " " };
  const indent = startsLine(text, first.offset) ? indentAt(text, first.offset) : "";
  const isTight = first.children?.[1]?.offset === first.colonOffset + 1;
  return { unit: indent || "  ", space: isTight ? "" : " " };
}

function render(
  text: string,
  value: JsonValue,
  indent: string | undefined,
  style: JsonStyle,
): string {
  if (indent !== undefined) {
    return JSON.stringify(value, null, style.unit).replaceAll("\n", lineBreakOf(text) + indent);
  }
  return style.space ? JSON.stringify(value, null, 1).replace(/\n */g, " ") : JSON.stringify(value);
}
