import {
  type Document,
  isMap,
  isPair,
  isScalar,
  type Pair,
  type ParsedNode,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { type BracketList, HASH_PUNCTUATION } from "./bracket-list.js";
import { duplicateKey, type Source, syntaxError } from "./source.js";
import { lineAt, type Span } from "./text.js";

export type YamlPair = Pair<ParsedNode, ParsedNode | null>;
export type YamlCollection = YAMLMap.Parsed | YAMLSeq.Parsed;

export interface YamlFile {
  root: ParsedNode | null;
  /** `null` for a file of blanks and comments. An alias is the same object as its anchor. */
  data: unknown;
}

export function parseYamlFile({ path, text }: Source): YamlFile {
  // A lone CR is a line break in YAML, but not to this library. The swap moves no offset.
  const document: Document.Parsed = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    merge: true,
    // The library's check takes quadratic time; `followKeys` checks the keys that matter.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
    keepSourceTokens: true,
  });
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw new RangeError(error.message);
  if (error) {
    const fault = error.code === "MULTIPLE_DOCS" ? "more than one document" : error.message;
    throw syntaxError({ path, text }, "YAML", lineAt(text, error.pos[0]), fault);
  }
  if (text.includes("*")) linkAliases({ path, text }, document);
  try {
    return { root: document.contents, data: document.toJS({ maxAliasCount: -1 }) };
  } catch (cause) {
    if (!(cause instanceof Error) || cause instanceof RangeError) throw cause;
    // All that is left to fail is a merge of something that is not a mapping.
    throw syntaxError(
      { path, text },
      "YAML",
      lineAt(text, Math.max(0, text.indexOf("<<"))),
      cause.message,
    );
  }
}

/** Left to itself, the library searches the whole document for each alias's anchor. */
function linkAliases({ path, text }: Source, document: Document.Parsed): void {
  const anchors = new Map<string, Scalar | YAMLMap | YAMLSeq>();
  visit(document, {
    Value: (_key, node) => {
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Alias: (_key, alias) => {
      const target = anchors.get(alias.source);
      if (!target) {
        const line = lineAt(text, alias.range?.[0] ?? 0);
        throw syntaxError({ path, text }, "YAML", line, `*${alias.source} has no anchor above it`);
      }
      alias.resolve = () => target;
    },
  });
}

export function parseYaml(source: Source): unknown {
  return parseYamlFile(source).data;
}

export interface YamlStep {
  map: YAMLMap.Parsed;
  pair: YamlPair;
}

/** The pairs along `key`, as far as they are written out in the file. */
export function followKeys(
  source: Source,
  root: ParsedNode | null,
  key: readonly string[],
): YamlStep[] {
  const steps: YamlStep[] = [];
  let map = root;
  for (const [depth, name] of key.entries()) {
    if (!isMap(map)) break;
    const [pair, second] = map.items.filter((it) => isScalar(it.key) && it.key.value === name);
    if (second) throw duplicateKey(source, second.key.range[0], key.slice(0, depth + 1));
    if (!pair) break;
    steps.push({ map, pair });
    map = pair.value;
  }
  return steps;
}

/** Whether no value is written, as after `key:`. */
export function isAbsent(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.range[0] === node.range[1]);
}

export function spanOf(item: ParsedNode | YamlPair): Span {
  if (!isPair(item)) return { start: item.range[0], end: item.range[1] };
  return { start: item.key.range[0], end: (item.value ?? item.key).range[1] };
}

export function listOf(collection: YamlCollection): BracketList {
  const items = collection.items.map((item: ParsedNode | YamlPair) => spanOf(item));
  return { ...spanOf(collection), items, punctuation: HASH_PUNCTUATION };
}
