import { existsSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { CliError } from "../output/failure.js";
import type { Worktree } from "./check-out.js";
import { copyIgnored } from "./copy-files.js";
import type { Repo } from "./repo.js";
import type { WorktreeRequest } from "./request.js";
import { runProgram } from "./run-program.js";
import type { WorktreeSettings } from "./settings.js";

/** Copies files and runs the set-up command: once, unless an earlier start was killed at it. */
export async function setUp(
  { checkout }: Repo,
  { directory, main, unfinished }: Worktree,
  { copy, setup }: WorktreeSettings,
  { branch, signal, onProgress, onOutput, onWarning }: WorktreeRequest,
): Promise<void> {
  if (!existsSync(unfinished)) return;
  if (checkout !== undefined && checkout !== directory) {
    const copying = { from: checkout, to: directory, signal, warn: onWarning };
    const count = await copyIgnored(copy, copying);
    if (count > 0) onProgress(`Copied ${count} ignored ${count === 1 ? "file" : "files"}.`);
  }
  if (setup.trim() !== "") {
    onProgress("Running the set-up command.");
    const status = await runProgram("/bin/sh", ["-c", setup], {
      cwd: directory,
      env: { NAGI_BRANCH: branch, NAGI_WORKTREE: directory, NAGI_REPO: main },
      signal,
      read(...streams) {
        for (const input of streams) {
          createInterface({ input }).on("line", (line) =>
            onOutput(stripVTControlCharacters(line).replaceAll("\t", "  ")),
          );
        }
      },
    });
    if (status !== 0) {
      const how = typeof status === "number" ? `exit status ${status}` : status;
      throw new CliError(`The set-up command (worktrees.setup) failed with ${how}.`);
    }
  }
  rmSync(unfinished, { force: true });
}
