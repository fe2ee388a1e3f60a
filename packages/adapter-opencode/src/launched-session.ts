import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

const PS_TIMEOUT_MS = 1000;

/**
 * The conversation named by `--session`, for which no event comes until the next prompt. The
 * worker's `process.argv` lacks the user's flags, so they come from `/proc`, or without it from
 * `ps`.
 */
export async function launchedSession(): Promise<string | undefined> {
  try {
    return sessionIn(readFileSync("/proc/self/cmdline", "utf8").split("\0").slice(1));
  } catch {
    const words = await wordsFromPs().catch(() => []);
    // `ps` splits a prompt into words, which may look like flags.
    const promptAt = words.findIndex((word) => /^--prompt(=|$)/.test(word));
    const session = sessionIn(words);
    return promptAt === -1 || session === sessionIn(words.slice(0, promptAt)) ? session : undefined;
  }
}

function sessionIn(args: string[]): string | undefined {
  const options = { session: { type: "string", short: "s" } } as const;
  const { values } = parseArgs({ args, options, strict: false });
  const forked = values.fork || values["cloud-fork"];
  return typeof values.session === "string" && !forked ? values.session : undefined;
}

function wordsFromPs(): Promise<string[]> {
  // Without `-x`, the `ps` of macOS takes ten times as long.
  const args = ["-ww", "-x", "-p", String(process.pid), "-o", "pid=,args="];
  const row = new RegExp(`^ *${process.pid} +(.*)$`, "m");
  return new Promise((resolve) => {
    execFile("/bin/ps", args, { timeout: PS_TIMEOUT_MS }, (_, output) => {
      resolve(row.exec(output)?.[1]?.split(" ").slice(1) ?? []);
    });
  });
}
