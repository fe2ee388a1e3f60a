import { IntegrationError, isIntegrationError } from "../errors.js";
import { type DataPath, kindOf, sameData } from "./data.js";
import { lineAt } from "./text.js";

/** The text of a config file, without its BOM. The path is for messages only. */
export interface Source {
  path: string;
  text: string;
}

export const BOM = "\uFEFF";

export function withSource<T>(path: string, text: string, use: (source: Source) => T): T {
  try {
    return use({ path, text: text.startsWith(BOM) ? text.slice(1) : text });
  } catch (cause) {
    // The parsers recurse, so this is a stack overflow.
    if (!(cause instanceof RangeError)) throw cause;
    throw new IntegrationError(`${path} is nested too deeply`, {
      file: path,
      fix: "Fix the file and run this again.",
      cause,
    });
  }
}

export function refusal(
  { path, text }: Source,
  offset: number,
  fault: string,
  fix: string,
): IntegrationError {
  const line = lineAt(text, offset);
  return new IntegrationError(`${path} (line ${line}): ${fault}`, { file: path, line, fix });
}

/** Faults that an editor does not show, or that a parser's own message does not point to. */
const HINTS: readonly (readonly [RegExp, string])[] = [
  [/[\u00A0\u200B\uFEFF]/, "the line has a no-break or zero-width space"],
  [/^```/, "the line is a Markdown code fence"],
  [/[\u2018\u2019\u201C\u201D]/, "the line has curly quotes"],
  [/\r./, "the line ends in CR alone"],
];

export function syntaxError(
  { path, text }: Source,
  format: string,
  line: number,
  fault: string,
): IntegrationError {
  // Parsers quote the input, which must not reach a terminal as control codes.
  const plain = fault.replace(/\p{Cc}/gu, " ").slice(0, 160);
  const lineText = text.split("\n", line)[line - 1] ?? "";
  const hint = HINTS.find(([pattern]) => pattern.test(lineText))?.[1];
  const shown = hint ? `${plain}; ${hint}` : plain;
  return new IntegrationError(`${path} is not valid ${format} (line ${line}): ${shown}`, {
    file: path,
    line,
    fix: "Fix the file and run this again.",
  });
}

export function wrongType(
  source: Source,
  offset: number,
  path: DataPath,
  found: unknown,
  expected: string,
): IntegrationError {
  const name = path.length > 0 ? `"${path.join(".")}"` : "the top level";
  return refusal(
    source,
    offset,
    `${name} is ${kindOf(found)}, but must be ${expected}`,
    "Correct or remove it, and run this again.",
  );
}

export function duplicateKey(source: Source, offset: number, path: DataPath): IntegrationError {
  return refusal(
    source,
    offset,
    `"${path.join(".")}" is set a second time`,
    "Merge the two into one and run this again.",
  );
}

/** Returns `text` only if it parses to exactly the data that the edit was meant to give. */
export function verified(
  { path }: Source,
  text: string,
  parse: (source: Source) => unknown,
  expected: unknown,
): string {
  let cause: unknown;
  try {
    if (sameData(parse({ path, text }), expected)) return text;
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    cause = error;
  }
  throw new IntegrationError(`${path} has a layout that Nagi cannot edit without side effects`, {
    file: path,
    fix: "Write the section concerned in a plainer form and run this again.",
    cause,
  });
}
