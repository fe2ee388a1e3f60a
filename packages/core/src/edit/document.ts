import { findNodeAtLocation } from "jsonc-parser";
import type { DataPath } from "./data.js";
import { parseJson, parseJsonTree } from "./json-parse.js";
import { type Source, withSource } from "./source.js";
import { lineAt } from "./text.js";
import { offsetOf, scanToml } from "./toml-layout.js";
import { parseToml } from "./toml-parse.js";

/** A file of Nagi's own, read as an agent's is. */
export interface Document {
  data: unknown;
  /** The line of a value, or for one that is missing, of what should hold it. */
  lineOf(path: DataPath): number;
}

function jsonOffset(source: Source, path: DataPath): number {
  const root = parseJsonTree(source);
  const nodes = path.map((_, depth) => root && findNodeAtLocation(root, path.slice(0, depth + 1)));
  return (nodes.findLast(Boolean) ?? root)?.offset ?? 0;
}

/** @throws IntegrationError with the line, if `text` is not JSON, with or without comments. */
export function jsonDocument(file: string, text: string): Document {
  return {
    data: withSource(file, text, parseJson),
    lineOf: (path) => withSource(file, text, (it) => lineAt(it.text, jsonOffset(it, path))),
  };
}

/** @throws IntegrationError with the line, if `text` is not TOML. */
export function tomlDocument(file: string, text: string): Document {
  return {
    data: withSource(file, text, parseToml),
    lineOf: (path) => withSource(file, text, (it) => lineAt(it.text, offsetOf(scanToml(it), path))),
  };
}
