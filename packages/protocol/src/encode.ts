import type { ApiError } from "./errors.js";
import type { NagiEvent } from "./schemas/events.js";
import type { Method, Params, Result } from "./schemas/methods.js";

/** One request as a line. A `bigint` `seq` is written with all its digits. */
export function encodeRequest<M extends Method>(id: string, method: M, params: Params<M>): string {
  const { seq, ...rest } = params as { seq?: bigint | number };
  if (seq === undefined) return `${JSON.stringify({ id, method, params: rest })}\n`;
  // JSON.stringify refuses a bigint, so the digits replace a placeholder at the known end.
  const line = JSON.stringify({ id, method, params: { ...rest, seq: 0 } });
  return `${line.slice(0, -"0}}".length)}${seq}}}\n`;
}

/** Lets `JSON.stringify` take a report, which it would refuse for its `bigint`. `seq` becomes a string. */
export function withJsonSeq<R extends { params: { seq?: bigint | number } }>(report: R): R {
  const { params } = report;
  const toJSON = (): object => ({ ...params, seq: params.seq?.toString() });
  Object.defineProperty(params, "toJSON", { value: toJSON });
  return report;
}

/** A successful answer as a line. */
export function encodeResult(id: string, result: Result<Method>): string {
  return `${JSON.stringify({ id, result })}\n`;
}

/** A refusal as a line. `id` is empty when the request could not be read. */
export function encodeError(id: string, error: Pick<ApiError, "code" | "message">): string {
  return `${JSON.stringify({ id, error: { code: error.code, message: error.message } })}\n`;
}

/** An event as a line. */
export function encodeEvent(event: NagiEvent): string {
  return `${JSON.stringify(event)}\n`;
}
