import type { RestoreFacts } from "@nagi/core";

/** The flags are from copies of Cursor's reference, and were not run. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["-f", "--force", "--yolo", "--approve-mcps", "--trust"] },
    { effect: "restricts", names: ["--plan"] },
    { effect: "restricts", takes: "name", names: ["--mode"] },
    { effect: "restricts", takes: "name", names: ["--sandbox"], only: ["enabled"] },
    { effect: "either", takes: "name", names: ["--sandbox"] },
    { effect: "either", takes: "path", changesDirectory: true, names: ["--workspace"] },
    { effect: "neutral", takes: "name", names: ["--model"] },
    { effect: "neutral", takes: "secret", names: ["--api-key"] },
    { effect: "neutral", takes: "text", names: ["-H", "--header"] },
    { effect: "conversation", names: ["--continue"] },
    { effect: "conversation", takes: "name", optional: true, names: ["--resume"] },
  ],
  subcommands: ["resume", "ls"],
  credentialEnv: ["CURSOR_API_KEY"],
};
