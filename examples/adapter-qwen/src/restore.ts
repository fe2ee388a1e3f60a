import { providerVariables, type RestoreFacts } from "@nagi/core";

/** The flags of an interactive Qwen Code 0.24.4, from its `--help`. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["-y", "--yolo", "--insecure"] },
    { effect: "widens", takes: "names", names: ["--allowed-tools"] },
    { effect: "widens", takes: "paths", names: ["--include-directories", "--add-dir"] },
    { effect: "widens", takes: "path", names: ["--mcp-config", "--input-file"] },
    { effect: "restricts", takes: "name", names: ["--approval-mode"], only: ["plan", "default"] },
    {
      effect: "widens",
      takes: "name",
      names: ["--approval-mode"],
      only: ["auto-edit", "auto", "yolo"],
    },
    { effect: "restricts", names: ["-s", "--sandbox"] },
    {
      effect: "restricts",
      takes: "name",
      names: ["--max-session-turns", "--max-wall-time", "--max-tool-calls", "--max-subagent-depth"],
    },
    {
      effect: "restricts",
      takes: "names",
      names: [
        "--core-tools",
        "--exclude-tools",
        "--allowed-mcp-server-names",
        "--disabled-slash-commands",
        "-e",
        "--extensions",
      ],
    },
    { effect: "either", names: ["--bare", "--safe-mode"] },
    {
      effect: "either",
      takes: "name",
      names: ["--approval-mode", "--sandbox-image", "--auth-type", "--openai-base-url", "--proxy"],
    },
    { effect: "either", takes: "secret", names: ["--openai-api-key"] },
    { effect: "either", takes: "text", names: ["--system-prompt", "--append-system-prompt"] },
    {
      effect: "neutral",
      names: [
        "-d",
        "--debug",
        "--screen-reader",
        "--experimental-lsp",
        "--chat-recording",
        "--openai-logging",
        "--telemetry",
        "--telemetry-log-prompts",
      ],
    },
    {
      effect: "neutral",
      takes: "name",
      names: [
        "-m",
        "--model",
        "--output-style",
        "--channel",
        "--telemetry-target",
        "--telemetry-otlp-endpoint",
        "--telemetry-otlp-protocol",
      ],
    },
    { effect: "neutral", takes: "names", names: ["--fallback-model"] },
    {
      effect: "neutral",
      takes: "path",
      names: ["--openai-logging-dir", "--telemetry-outfile", "--json-file"],
    },
    { effect: "conversation", names: ["-c", "--continue", "--fork-session"] },
    {
      effect: "conversation",
      takes: "name",
      optional: true,
      names: ["-r", "--resume", "--session-id", "--worktree"],
    },
    {
      effect: "conversation",
      takes: "text",
      names: ["-i", "--prompt-interactive", "-p", "--prompt"],
    },
  ],
  keepEnv: ["QWEN_RUNTIME_DIR"],
  endpointEnv: [...providerVariables.endpointEnv, "OPENAI_MODEL", "QWEN_SANDBOX"],
  credentialEnv: providerVariables.credentialEnv,
};
