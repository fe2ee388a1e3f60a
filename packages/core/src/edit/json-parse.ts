import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { type Source, syntaxError } from "./source.js";
import { lineAt } from "./text.js";

const FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "unexpected text; keys and strings need straight double quotes",
  InvalidCharacter: "a raw tab or control character in a string",
  EndOfFileExpected: "more text after the end of the data",
};

/** The syntax tree of JSON with comments and trailing commas; none if there is no value. */
export function parseJsonTree({ path, text }: Source): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const code = printParseErrorCode(first.error);
  const fault = FAULTS[code] ?? code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw syntaxError({ path, text }, "JSON", lineAt(text, first.offset), fault);
}

/** Plain JSON is the usual case, and the built-in parser reads it many times faster. */
function parseStrict(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The data of a JSON file; `undefined` if it holds only blanks and comments. */
export function parseJson(source: Source): unknown {
  const data = parseStrict(source.text);
  if (data !== undefined) return data;
  const root = parseJsonTree(source);
  return root && getNodeValue(root);
}

/** In a file that `parseJson` reads: the first line with each thing that strict JSON forbids. */
export function findLooseSyntax(text: string): { comments?: number; trailingCommas?: number } {
  const lines: { comments?: number; trailingCommas?: number } = {};
  if (parseStrict(text) !== undefined) return lines;
  let commaLine = 0;
  visit(
    text,
    {
      onComment: (_offset, _length, line) => {
        lines.comments ??= line + 1;
      },
      onSeparator: (_character, _offset, _length, line) => {
        commaLine = line + 1;
      },
      onError: () => {
        lines.trailingCommas ??= commaLine;
      },
    },
    { allowEmptyContent: true },
  );
  return lines;
}
