import { providerVariables, type RestoreFacts } from "@nagi/core";

/** The flags are from Hermes's source, and were not run. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["--yolo", "--accept-hooks"] },
    { effect: "restricts", takes: "name", names: ["-t", "--toolsets"] },
    { effect: "either", names: ["--safe-mode", "--ignore-user-config", "--ignore-rules"] },
    { effect: "either", takes: "name", names: ["-p", "--profile"] },
    { effect: "neutral", names: ["--tui", "--cli"] },
    {
      effect: "neutral",
      takes: "name",
      names: ["-m", "--model", "--provider", "--reasoning", "-s", "--skills"],
    },
    {
      effect: "conversation",
      takes: "name",
      optional: true,
      names: ["-r", "--resume", "-c", "--continue"],
    },
    { effect: "conversation", names: ["-w", "--worktree"] },
    { effect: "conversation", takes: "text", names: ["-q", "--query"] },
  ],
  noBarePrompt: true,
  ...providerVariables,
};
