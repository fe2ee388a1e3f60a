import type { CommanderError } from "commander";
import { printable } from "./printable.js";

/** Errors whose message says it all. The bundle holds their classes twice, so names tell them. */
const EXPLAINED = ["CliError", "PathError", "ConnectionError", "ApiError"];
const DIRECTORY_GONE = "The current directory is gone. Change to another, and run this again.";

const UPDATED = "Nagi was updated while this was open. Start it again.";

/** Whether a part of Nagi that loads on demand has gone, as it does in an update. */
function isPartMissing(error: unknown): boolean {
  return /^(ERR_)?MODULE_NOT_FOUND$/.test(Object(error).code);
}

/** An error in one sentence, for the UI, which stays open. */
export function messageOf(error: unknown): string {
  if (isPartMissing(error)) return UPDATED;
  return error instanceof Error ? error.message : String(error);
}

/** A fault that the user can mend. It is shown as its message alone. */
export class CliError extends Error {
  override readonly name = "CliError";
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
  const { name = "", message = "", code, exitCode = 1 }: Partial<CommanderError> = Object(error);
  const { syscall }: Partial<NodeJS.ErrnoException> = Object(error);
  if (String(code).startsWith("commander.")) {
    // Commander has printed it already.
    process.exitCode = exitCode === 0 ? 0 : 2;
  } else if (EXPLAINED.includes(name)) {
    complain(message);
    process.exitCode = exitCode;
  } else if (isPartMissing(error)) {
    complain(UPDATED);
    process.exitCode = 1;
  } else if (syscall) {
    // A refusal by the system is no bug of ours, so a stack would not help.
    complain(syscall === "uv_cwd" ? DIRECTORY_GONE : `Nagi cannot go on: ${message}`);
    process.exitCode = 1;
  } else {
    complain(`Nagi failed unexpectedly: ${error instanceof Error ? error.stack : error}`);
    process.exitCode = 1;
  }
}
