import type { RestoreFacts } from "@nagi/core";

/** The flags are those of Droid 0.215.0. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", takes: "name", names: ["--auto"] },
    { effect: "restricts", names: ["--use-spec", "--disable-builtin-skills"] },
    { effect: "either", takes: "path", names: ["--settings"] },
    { effect: "either", takes: "path", changesDirectory: true, names: ["--cwd"] },
    { effect: "neutral", takes: "path", names: ["--append-system-prompt-file"] },
    { effect: "neutral", takes: "text", names: ["--append-system-prompt"] },
    { effect: "conversation", names: ["--last"] },
    { effect: "conversation", takes: "name", optional: true, names: ["-r", "--resume", "--fork"] },
    { effect: "conversation", takes: "name", optional: true, names: ["-w", "--worktree"] },
    { effect: "conversation", takes: "path", names: ["--worktree-dir"] },
  ],
  subcommands: ["resume"],
  endpointEnv: ["FACTORY_API_BASE_URL"],
  credentialEnv: ["FACTORY_API_KEY"],
};
