import { ApiError, ConnectionError, PathError } from "@nagi/protocol/client";
import { CommanderError } from "commander";
import { printable } from "./printable.js";

/** A fault that the user can mend. It is shown as its message alone. */
export class CliError extends Error {
  readonly exitCode: number = 1;
}

/** The command line itself is wrong. */
export class UsageError extends CliError {
  override readonly exitCode: number = 2;
}

/** Prints a message on standard error, with nothing in it that a terminal would act on. */
export function complain(message: string): void {
  process.stderr.write(`${message.split("\n").map(printable).join("\n")}\n`);
}

/** Sets the exit status for an error that ended a command, and explains it. */
export function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed it already.
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof CliError) {
    complain(error.message);
    process.exitCode = error.exitCode;
  } else if ([PathError, ConnectionError, ApiError].some((kind) => error instanceof kind)) {
    complain((error as Error).message);
    process.exitCode = 1;
  } else {
    complain(`Nagi failed unexpectedly: ${error instanceof Error ? error.stack : error}`);
    process.exitCode = 1;
  }
}
