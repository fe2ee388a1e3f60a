import { providerVariables, type RestoreFacts } from "@nagi/core";

/** The flags are those of OMP 18.2.3. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["--auto-approve", "--yolo"] },
    { effect: "widens", takes: "path", names: ["--add-dir"] },
    { effect: "restricts", names: ["--no-tools", "--no-lsp", "--no-pty", "--no-skills"] },
    { effect: "restricts", takes: "name", names: ["--tools", "--skills", "--max-time"] },
    { effect: "either", names: ["--no-extensions", "--no-rules", "--plan-yolo"] },
    { effect: "either", takes: "name", names: ["--approval-mode", "--profile"] },
    {
      effect: "either",
      takes: "path",
      names: ["--config", "--hook", "-e", "--extension", "--plugin-dir"],
    },
    { effect: "either", takes: "path", changesDirectory: true, names: ["--cwd"] },
    {
      effect: "neutral",
      names: [
        "--prewalk",
        "--no-prewalk",
        "--allow-home",
        "--hide-thinking",
        "--external-thinking",
        "--advisor",
        "--no-title",
      ],
    },
    {
      effect: "neutral",
      takes: "name",
      names: [
        "--provider",
        "--model",
        "--models",
        "--smol",
        "--slow",
        "--plan",
        "--prewalk-into",
        "--plan-yolo-into",
        "--thinking",
        "--service-tier",
      ],
    },
    { effect: "neutral", takes: "path", names: ["--session-dir"] },
    { effect: "neutral", takes: "secret", names: ["--api-key"] },
    { effect: "neutral", takes: "text", names: ["--system-prompt", "--append-system-prompt"] },
    {
      effect: "conversation",
      names: ["-c", "--continue", "--from-claude", "--from-codex", "--no-session"],
    },
    { effect: "conversation", takes: "path", optional: true, names: ["-r", "--resume"] },
  ],
  neverAsks: true,
  keepEnv: ["OMP_PROFILE", "PI_PROFILE"],
  ...providerVariables,
  prefer: "path",
};
