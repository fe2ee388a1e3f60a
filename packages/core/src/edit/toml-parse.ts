import { parse, TomlError } from "smol-toml";
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { type BracketList, HASH_PUNCTUATION } from "./bracket-list.js";
import type { DataPath } from "./data.js";
import { type Source, syntaxError } from "./source.js";
import type { Span } from "./text.js";

export function parseToml({ path, text }: Source): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [fault = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
    throw syntaxError(path, "TOML", error.line, fault);
  }
}

/** A place that holds key-value pairs: the top of the file, a `[table]` or an inline table. */
export interface TomlSection {
  path: DataPath;
  node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
  pairs: TomlPair[];
}

export interface TomlPair {
  /** From the root of the file. */
  path: DataPath;
  node: AST.TOMLKeyValue;
}

/** Where things stand in a TOML file. Slower than `parseToml`, so only for a file that changes. */
export interface TomlLayout {
  sections: TomlSection[];
  comments: Span[];
}

export function parseTomlLayout({ path, text }: Source): TomlLayout {
  let program: AST.TOMLProgram;
  try {
    program = parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw syntaxError(path, "TOML", error.lineNumber, error.message);
  }
  const sections: TomlSection[] = [];
  const collect = (node: TomlSection["node"], base: DataPath): void => {
    const pairs: TomlPair[] = [];
    sections.push({ path: base, node, pairs });
    for (const child of node.body) {
      if (child.type === "TOMLTable") {
        collect(child, child.resolvedKey);
        continue;
      }
      const keys = child.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));
      const pair = { path: [...base, ...keys], node: child };
      pairs.push(pair);
      if (child.value.type === "TOMLInlineTable") collect(child.value, pair.path);
    }
  };
  collect(program.body[0], []);
  return { sections, comments: program.comments.map(spanOf) };
}

export function spanOf({ range: [start, end] }: { range: readonly [number, number] }): Span {
  return { start, end };
}

export function listOf(node: AST.TOMLArray | AST.TOMLInlineTable): BracketList {
  const items = node.type === "TOMLArray" ? node.elements.map(spanOf) : node.body.map(spanOf);
  return { ...spanOf(node), items, punctuation: HASH_PUNCTUATION };
}

export function commentsIn(text: string, layout: TomlLayout, { start, end }: Span): string[] {
  if (!text.slice(start, end).includes("#")) return [];
  return layout.comments
    .filter((comment) => comment.start >= start && comment.end <= end)
    .map((comment) => text.slice(comment.start, comment.end));
}

export function startsWith(path: DataPath, prefix: DataPath): boolean {
  return prefix.every((step, index) => path[index] === step);
}

export function findPair(
  { sections }: TomlLayout,
  path: DataPath,
): { section: TomlSection; pair: TomlPair } | undefined {
  for (const section of sections) {
    const pair = section.pairs.find(
      (it) => it.path.length === path.length && startsWith(it.path, path),
    );
    if (pair) return { section, pair };
  }
  return undefined;
}

/** Where `path` is first written, as a pair or in a header. */
export function offsetOf({ sections }: TomlLayout, path: DataPath): number {
  const places = sections.flatMap((section) => [section, ...section.pairs]);
  return places.find((place) => startsWith(place.path, path))?.node.range[0] ?? 0;
}
