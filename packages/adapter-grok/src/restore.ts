import type { RestoreFacts } from "@nagi/core";

/** The flags are those of Grok Build 1.0.41, with the ones that only its guide names. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["--always-approve", "--yolo", "--trust"] },
    { effect: "widens", takes: "name", names: ["--allow", "--allowedTools"] },
    { effect: "restricts", names: ["--disable-web-search", "--no-subagents", "--no-memory"] },
    {
      effect: "restricts",
      takes: "name",
      names: ["--deny", "--disallowedTools", "--disallowed-tools", "--tools", "--max-turns"],
    },
    { effect: "either", names: ["--no-plan", "--leader", "--no-leader"] },
    { effect: "either", takes: "name", names: ["--permission-mode", "--sandbox", "--agent"] },
    { effect: "either", takes: "path", names: ["--leader-socket"] },
    { effect: "either", takes: "path", changesDirectory: true, names: ["--cwd"] },
    { effect: "either", takes: "text", names: ["--agents"] },
    {
      effect: "neutral",
      names: [
        "--debug",
        "--fullscreen",
        "--minimal",
        "--no-alt-screen",
        "--no-auto-update",
        "--oauth",
        "--include-partial-messages",
      ],
    },
    {
      effect: "neutral",
      takes: "name",
      names: ["-m", "--model", "--reasoning-effort", "--effort", "--output-format"],
    },
    { effect: "neutral", takes: "path", names: ["--debug-file"] },
    {
      effect: "neutral",
      takes: "text",
      names: ["--rules", "--system-prompt-override", "--system-prompt"],
    },
    {
      effect: "conversation",
      names: ["-c", "--continue", "--fork-session", "--restore-code", "--verbatim"],
    },
    {
      effect: "conversation",
      takes: "name",
      optional: true,
      names: ["-r", "--resume", "-w", "--worktree"],
    },
    {
      effect: "conversation",
      takes: "name",
      names: ["-s", "--session-id", "--worktree-ref", "--ref"],
    },
  ],
  subcommands: ["dashboard"],
  keepEnv: [
    "GROK_CONFIG_PATH",
    "GROK_SANDBOX",
    "GROK_SANDBOX_AUTO_ALLOW_BASH",
    "GROK_FOLDER_TRUST",
    "GROK_SUBAGENTS",
    "GROK_WEB_FETCH",
    "GROK_WRITE_FILE",
  ],
  endpointEnv: [
    "GROK_DEFAULT_MODEL",
    "GROK_MODELS_BASE_URL",
    "GROK_MODELS_LIST_URL",
    "GROK_XAI_API_BASE_URL",
    "GROK_CLI_CHAT_PROXY_BASE_URL",
    "GROK_OIDC_ISSUER",
    "GROK_OIDC_CLIENT_ID",
  ],
  credentialEnv: [
    "XAI_API_KEY",
    "GROK_CODE_XAI_API_KEY",
    "GROK_DEPLOYMENT_KEY",
    "GROK_AUTH_PROVIDER_COMMAND",
  ],
  credentialsNamedIn: { file: "config.toml", pattern: "env_key\\s*=\\s*\\[?\\s*[\"'](\\w+)" },
  privateEnv: ["GROK_CONFIG"],
};
