import type { RestoreFacts } from "@nagi/core";

/** Keys of `-c` that choose the model, the provider or the looks, and hold no secret. */
const NEUTRAL_KEYS = [
  "model=",
  "review_model=",
  "model_provider=",
  "oss_provider=",
  "model_providers.*.name=",
  "model_providers.*.env_key=",
  "model_providers.*.wire_api=",
  "model_providers.*.requires_openai_auth=",
  "model_reasoning_effort=",
  "model_reasoning_summary=",
  "model_verbosity=",
  "model_context_window=",
  "model_auto_compact_token_limit=",
  "model_instructions_file=",
  "plan_mode_reasoning_effort=",
  "service_tier=",
  "personality=",
  "hide_agent_reasoning=",
  "show_raw_agent_reasoning=",
  "check_for_update_on_startup=",
  "tui.*=",
];

/** Keys of `-c` that set the sandbox, the approvals, the tools or an address. A resume needs each. */
const PERMISSION_KEYS = [
  "profile=",
  "openai_base_url=",
  "model_providers.*.base_url=",
  "approval_policy=",
  "approvals_reviewer=",
  "sandbox_mode=",
  "sandbox_permissions=",
  "sandbox_workspace_write.*=",
  "default_permissions=",
  "web_search=",
  "features.*=",
  "tools.*=",
  "shell_environment_policy.inherit=",
  "shell_environment_policy.exclude=",
  "shell_environment_policy.include_only=",
  "mcp_servers.*.enabled=",
  "mcp_servers.*.enabled_tools=",
  "mcp_servers.*.disabled_tools=",
];

/** The flags are those of Codex 0.177.3. `codex resume` takes all that are repeated. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    {
      effect: "widens",
      names: [
        "--dangerously-bypass-approvals-and-sandbox",
        "--yolo",
        "--approve-for-me",
        "--dangerously-bypass-hook-trust",
        "--search",
      ],
    },
    { effect: "widens", takes: "name", names: ["--enable"] },
    { effect: "widens", takes: "path", names: ["--add-dir"] },
    { effect: "restricts", takes: "name", names: ["--disable"] },
    { effect: "restricts", takes: "name", names: ["-s", "--sandbox"], only: ["read-only"] },
    { effect: "widens", takes: "name", names: ["-s", "--sandbox"], only: ["danger-full-access"] },
    {
      effect: "restricts",
      takes: "name",
      names: ["-a", "--ask-for-approval"],
      only: ["untrusted", "on-request"],
    },
    { effect: "widens", takes: "name", names: ["-a", "--ask-for-approval"], only: ["never"] },
    {
      effect: "either",
      takes: "name",
      names: [
        "-s",
        "--sandbox",
        "-a",
        "--ask-for-approval",
        "-p",
        "--profile",
        "--remote",
        "--remote-auth-token-env",
      ],
    },
    { effect: "either", takes: "path", changesDirectory: true, names: ["-C", "--cd"] },
    { effect: "neutral", takes: "name", names: ["-c", "--config"], only: NEUTRAL_KEYS },
    {
      effect: "widens",
      takes: "name",
      names: ["-c", "--config"],
      only: ["approval_policy=never", "sandbox_mode=danger-full-access"],
    },
    { effect: "either", takes: "name", names: ["-c", "--config"], only: PERMISSION_KEYS },
    {
      effect: "neutral",
      takes: "text",
      names: ["-c", "--config"],
      only: ["developer_instructions=", "instructions=", "notify="],
    },
    // Any other key may hold a token, and may restrict.
    { effect: "either", takes: "text", names: ["-c", "--config"] },
    { effect: "neutral", names: ["--oss", "--no-alt-screen", "--no-daemon", "--strict-config"] },
    { effect: "neutral", takes: "name", names: ["-m", "--model", "--local-provider"] },
    {
      effect: "conversation",
      names: ["--last", "--all", "--include-non-interactive", "--worktree"],
    },
    { effect: "conversation", takes: "paths", names: ["-i", "--image"] },
  ],
  subcommands: ["resume", "fork"],
  endpointEnv: ["OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "CODEX_OSS_BASE_URL", "CODEX_OSS_PORT"],
  credentialEnv: ["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"],
  credentialsNamedIn: { file: "config.toml", pattern: String.raw`\benv_key\s*=\s*["']?(\w+)` },
};
