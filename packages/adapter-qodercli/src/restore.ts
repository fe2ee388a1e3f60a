import type { RestoreFacts } from "@nagi/core";

/** The flags are those of Qoder CLI 1.1.52. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["--dangerously-skip-permissions"] },
    { effect: "widens", takes: "name", names: ["--allowed-tools"] },
    { effect: "widens", takes: "path", names: ["--add-dir"] },
    { effect: "restricts", names: ["--strict-mcp-config"] },
    {
      effect: "restricts",
      takes: "name",
      names: ["--disallowed-tools", "--allowed-mcp-server-names"],
    },
    { effect: "restricts", takes: "names", names: ["--tools"] },
    {
      effect: "restricts",
      takes: "name",
      names: ["--permission-mode"],
      only: ["default", "dont_ask"],
    },
    {
      effect: "widens",
      takes: "name",
      names: ["--permission-mode"],
      only: ["accept_edits", "auto", "bypass_permissions"],
    },
    {
      effect: "either",
      takes: "name",
      names: ["--permission-mode", "--setting-sources", "--agent"],
    },
    {
      effect: "either",
      takes: "path",
      names: ["--config-dir", "--settings", "--mcp-config", "--plugin-dir"],
    },
    { effect: "either", takes: "path", changesDirectory: true, names: ["-w", "--cwd"] },
    { effect: "either", takes: "text", names: ["--agents"] },
    { effect: "neutral", names: ["-d", "--debug"] },
    {
      effect: "neutral",
      takes: "name",
      names: [
        "-m",
        "--model",
        "--reasoning-effort",
        "--thinking",
        "--thinking-budget",
        "--context-window",
        "--max-output-tokens",
        "--max-model-request-retries",
        "--output-style",
      ],
    },
    { effect: "neutral", takes: "text", names: ["--system-prompt", "--append-system-prompt"] },
    { effect: "conversation", names: ["-c", "--continue", "--fork-session"] },
    {
      effect: "conversation",
      takes: "name",
      optional: true,
      names: ["-r", "--resume", "--session-id", "--teleport"],
    },
    { effect: "conversation", takes: "name", optional: true, names: ["--worktree"] },
    { effect: "conversation", takes: "path", names: ["--attachment"] },
    {
      effect: "conversation",
      takes: "text",
      names: ["-i", "--prompt-interactive", "-n", "--name"],
    },
  ],
  credentialEnv: ["QODER_PERSONAL_ACCESS_TOKEN"],
};
