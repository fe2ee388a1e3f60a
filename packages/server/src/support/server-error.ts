export type ServerFault = "already_running" | "session_in_use" | "cannot_listen" | "cannot_start";

/** Why a server did not start. Show the message and the fix, without a stack. */
export class ServerError extends Error {
  override readonly name = "ServerError";
  readonly code: ServerFault;
  /** What the user can do about it, as a sentence. */
  readonly fix: string;

  constructor(code: ServerFault, message: string, fix: string) {
    super(message);
    this.code = code;
    this.fix = fix;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failure, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
