import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Environment } from "@nagi/core";

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Whether it left before reading all of its input. */
  brokenPipe: boolean;
}

/** How a hook must always end, as far as its agent can see. */
export const HARMLESS: CommandResult = { code: 0, stdout: "", stderr: "", brokenPipe: false };

/** Runs a command to its end, with exactly the environment given. */
export async function runCommand(
  [file, ...args]: readonly [string, ...string[]],
  { env, input = "" }: { env: Environment; input?: string },
): Promise<CommandResult> {
  const child = spawn(file, args, { env });
  let brokenPipe = false;
  child.stdin.on("error", () => {
    brokenPipe = input !== "";
  });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr, brokenPipe };
}
