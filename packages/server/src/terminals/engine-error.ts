/** The first three are error codes of the socket API too. */
export type EngineErrorCode =
  "pane_not_found" | "invalid_key" | "pane_split_failed" | "spawn_failed" | "engine_unavailable";

/** A failure whose message is fit to show to the user. */
export class EngineError extends Error {
  override readonly name = "EngineError";

  constructor(
    readonly code: EngineErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function paneNotFound(paneId: string): EngineError {
  return new EngineError("pane_not_found", `pane ${paneId} not found`);
}
