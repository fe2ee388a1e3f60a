import { providerVariables, type RestoreFacts } from "@nagi/core";

/** The flags are those of Pi 1.10.0. An extension may add flags of its own. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["-a", "--approve"] },
    {
      effect: "restricts",
      names: [
        "-nt",
        "--no-tools",
        "-nbt",
        "--no-builtin-tools",
        "-na",
        "--no-approve",
        "-ns",
        "--no-skills",
        "-nc",
        "--no-context-files",
        "--no-mcp",
      ],
    },
    { effect: "restricts", takes: "name", names: ["-xt", "--exclude-tools"] },
    { effect: "either", names: ["-ne", "--no-extensions"] },
    { effect: "either", takes: "name", names: ["-t", "--tools"] },
    // An extension may be what makes Pi ask for approval.
    { effect: "either", takes: "path", names: ["-e", "--extension", "--agent-dir"] },
    {
      effect: "neutral",
      names: ["--offline", "--verbose", "-np", "--no-prompt-templates", "--no-themes"],
    },
    {
      effect: "neutral",
      takes: "name",
      names: ["--provider", "--model", "--models", "--thinking", "--use-theme", "--tui-mode"],
    },
    {
      effect: "neutral",
      takes: "path",
      names: ["--session-dir", "--skill", "--prompt-template", "--theme"],
    },
    { effect: "neutral", takes: "secret", names: ["--api-key"] },
    { effect: "neutral", takes: "text", names: ["--system-prompt", "--append-system-prompt"] },
    { effect: "conversation", names: ["-c", "--continue", "-r", "--resume", "--no-session"] },
    { effect: "conversation", takes: "path", names: ["--session", "--session-id", "--fork"] },
    { effect: "conversation", takes: "text", names: ["-n", "--name"] },
  ],
  neverAsks: true,
  keepEnv: ["PI_CODING_AGENT_SESSION_DIR"],
  ...providerVariables,
  // An id from another folder stops at a question; a path never does.
  prefer: "path",
};
