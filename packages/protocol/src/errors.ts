/** Every code that a server answers with. */
export const ERROR_CODES = [
  "invalid_request",
  "request_too_large",
  "internal_error",
  "server_stopping",
  "timeout",
  "workspace_not_found",
  "workspace_target_ambiguous",
  "tab_not_found",
  "pane_not_found",
  "pane_split_failed",
  "pane_start_failed",
  "agent_not_found",
  "agent_target_ambiguous",
  "agent_name_taken",
  "agent_not_running",
  "agent_takes_no_text",
  "agent_explain_unavailable",
  "agent_read_unavailable",
  "agent_answer_unavailable",
  "agent_not_idle",
  "agent_out_of_reach",
  "question_changed",
  "conversation_not_found",
  "conversation_ambiguous",
  "conversation_open_elsewhere",
  "cannot_resume",
  "host_unavailable",
  "invalid_agent",
  "invalid_config",
  "invalid_cwd",
  "invalid_env",
  "invalid_key",
  "invalid_prompt",
  "unsupported_event_wait_match",
  "invalid_metadata_request",
  "invalid_metadata_source",
  "invalid_metadata_token",
  "invalid_metadata_ttl",
  "invalid_state_label",
  "metadata_token_limit",
  "metadata_sequence_source_limit",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A request was refused. A server throws it to answer with an error; a client throws it on one. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/**
 * - `no_server`: nothing listens on the socket.
 * - `unreachable`: the socket cannot be opened, for example for lack of permission.
 * - `no_answer`: the answer did not come in time.
 * - `closed`: the connection ended before the answer.
 * - `bad_answer`: what came back is not this protocol.
 */
export type ConnectionFault = "no_server" | "unreachable" | "no_answer" | "closed" | "bad_answer";

/** A request got no answer. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  readonly code: ConnectionFault;

  constructor(code: ConnectionFault, message: string) {
    super(message);
    this.code = code;
  }
}

/** A session name or socket path that cannot be used. The message says what to change. */
export class PathError extends Error {
  override readonly name = "PathError";
}
