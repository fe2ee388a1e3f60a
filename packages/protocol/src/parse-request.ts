import * as v from "valibot";
import { MAX_REQUEST_BYTES } from "./constants.js";
import { ApiError } from "./errors.js";
import { LINE_TOO_LONG, type Line } from "./lines.js";
import { isObject } from "./schemas/fields.js";
import { type Method, methods, type Request } from "./schemas/methods.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MAX_SEQ_DIGITS = /^\d{1,20}$/;
const MAX_MESSAGE_LENGTH = 300;

/**
 * Checks one line from a `LineSplitter`. Unknown fields are dropped, and a param that is `null`
 * counts as absent. Throws an `ApiError`, which is to be answered with an empty `id`.
 */
export function parseRequest(line: Line): Request {
  if (line === LINE_TOO_LONG) {
    throw new ApiError(
      "request_too_large",
      `a request may have ${MAX_REQUEST_BYTES} bytes at most`,
    );
  }
  const { id, method, params } = parseObject(line);
  if (typeof id !== "string") throw invalid("id must be a string");
  if (typeof method !== "string") throw invalid("method must be a string");
  if (!isMethod(method)) throw invalid(`unknown method ${JSON.stringify(method)}`);
  if (!isObject(params)) throw invalid("params must be an object");

  for (const key in params) {
    if (params[key] === null) delete params[key];
  }
  if (typeof params.seq === "number" && params.seq > Number.MAX_SAFE_INTEGER) {
    params.seq = exactSeq(line) ?? params.seq;
  }

  const checked = v.safeParse(methods[method].params, params, { abortEarly: true });
  if (!checked.success) throw invalid(describeIssue(checked.issues[0]));
  return { id, method, params: checked.output } as Request;
}

function isMethod(name: string): name is Method {
  return Object.hasOwn(methods, name);
}

function parseObject(line: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    throw invalid(`not valid JSON: ${(error as SyntaxError).message}`);
  }
  if (!isObject(value)) throw invalid("a request must be an object with id, method and params");
  return value;
}

/**
 * JSON.parse rounds beyond 2^53, and Node 20 gives no access to the source text. Parsing again
 * with every number quoted finds the same field, whatever else in the line is called "seq".
 */
function exactSeq(line: string): bigint | undefined {
  const quoted = line.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : `"${token}"`,
  );
  const { seq } = (JSON.parse(quoted) as { params: { seq: string } }).params;
  return MAX_SEQ_DIGITS.test(seq) ? BigInt(seq) : undefined;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const field = `params.${v.getDotPath(issue)}`;
  return issue.input === undefined ? `${field} is required` : `${field}: ${issue.message}`;
}

/** Messages quote the request, which may be as long as the limit. */
function invalid(message: string): ApiError {
  return new ApiError("invalid_request", message.slice(0, MAX_MESSAGE_LENGTH));
}
