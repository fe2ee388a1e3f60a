import type { NagiPaths } from "@nagi/protocol/client";

/** What a caller asks for, and where it takes the news. No text here is safe for a terminal yet. */
export interface WorktreeRequest {
  paths: Pick<NagiPaths, "configFile" | "socketPath">;
  /** Any directory of the repository, or of one of its worktrees. It may start with `~`. */
  cwd: string;
  branch: string;
  /** Gives up, and removes what was made. It has no effect once the pane is being started. */
  signal?: AbortSignal;
  /** A sentence for each step. */
  onProgress(message: string): void;
  /** A line that the set-up command printed. */
  onOutput(line: string): void;
  onWarning(message: string): void;
}
