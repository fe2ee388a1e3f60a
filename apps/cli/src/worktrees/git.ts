import { CliError } from "../output/failure.js";
import { runProgram } from "./run-program.js";

export interface GitOutcome {
  ok: boolean;
  /** Without its last line break. */
  output: string;
  /** What git said on standard error, as a part of one sentence. */
  complaint: string;
}

/** Runs git in a directory that exists. It throws only if there is no git, or on `signal`. */
export async function tryGit(
  cwd: string,
  args: readonly string[],
  signal?: AbortSignal,
): Promise<GitOutcome> {
  let [output, errors] = ["", ""];
  const status = await runProgram("git", args, {
    cwd,
    // Its messages become a part of English ones, and one of them is recognised.
    env: { LANGUAGE: "en" },
    signal,
    read(stdout, stderr) {
      stdout.setEncoding("utf8").on("data", (text) => {
        output += text;
      });
      stderr.setEncoding("utf8").on("data", (text) => {
        errors += text;
      });
    },
  }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT"
      ? new CliError("A worktree needs git, which is not on PATH.")
      : error;
  });
  const complaint = errors
    .replace(/^(fatal|error): /gm, "")
    .replace(/\s+/g, " ")
    .replace(/[. ]+$/, "");
  return {
    ok: status === 0,
    output: output.replace(/\n$/, ""),
    complaint: complaint || `it ended with ${status}`,
  };
}

/** As `tryGit`, for a command that must succeed. */
export async function git(
  cwd: string,
  args: readonly string[],
  signal?: AbortSignal,
): Promise<string> {
  const { ok, output, complaint } = await tryGit(cwd, args, signal);
  if (!ok) throw new CliError(`git ${args[0]} failed: ${complaint}.`);
  return output;
}
