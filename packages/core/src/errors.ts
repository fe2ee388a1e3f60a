export interface IntegrationErrorDetails {
  /** What the user can do about it, as a sentence. */
  fix: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  cause?: unknown;
}

/** A fault that the user can mend. The message names the thing and the cause; show it without a stack. */
export class IntegrationError extends Error {
  override readonly name = "IntegrationError";
  readonly fix: string;
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(message: string, { fix, file, line, cause }: IntegrationErrorDetails) {
    super(message, { cause });
    this.fix = fix;
    this.file = file;
    this.line = line;
  }
}

/** Unlike `instanceof`, this also holds for an adapter that brings its own copy of core. */
export function isIntegrationError(error: unknown): error is IntegrationError {
  return error instanceof Error && error.name === "IntegrationError";
}
