import type { RestoreFacts } from "@nagi/core";

/** The flags are those of Gemini CLI 0.72.0. Its lists take one word each time, with commas in it. */
const flags: NonNullable<RestoreFacts["flags"]> = [
  {
    effect: "widens",
    names: ["-y", "--yolo", "--skip-trust", "--raw-output", "--accept-raw-output-risk"],
  },
  { effect: "widens", takes: "name", names: ["--allowed-tools"] },
  { effect: "widens", takes: "path", names: ["--include-directories"] },
  { effect: "widens", takes: "name", only: ["auto_edit", "yolo"], names: ["--approval-mode"] },
  { effect: "widens", names: ["--no-sandbox"] },
  { effect: "restricts", names: ["-s", "--sandbox"] },
  {
    effect: "restricts",
    takes: "name",
    names: ["--allowed-mcp-server-names", "-e", "--extensions"],
  },
  { effect: "either", takes: "name", names: ["--approval-mode"] },
  { effect: "either", takes: "path", names: ["--policy", "--admin-policy"] },
  { effect: "neutral", names: ["-d", "--debug", "--screen-reader"] },
  { effect: "neutral", takes: "name", names: ["-m", "--model", "-o", "--output-format"] },
  // The conversation is resumed in the worktree that it made.
  {
    effect: "conversation",
    takes: "name",
    optional: true,
    names: ["-r", "--resume", "--session-id", "-w", "--worktree"],
  },
  { effect: "conversation", takes: "path", names: ["--session-file"] },
  { effect: "conversation", takes: "text", names: ["-i", "--prompt-interactive"] },
];

/** Gemini takes `--approvalMode` for `--approval-mode`, and so for every long name. */
function spellings(name: string): string[] {
  const camel = name.replace(/(?<!^--no)(?<=\w)-(\w)/g, (_, letter: string) =>
    letter.toUpperCase(),
  );
  return [...new Set([name, camel])];
}

export const restore: Partial<RestoreFacts> = {
  flags: flags.map((flag) => ({ ...flag, names: flag.names.flatMap(spellings) })),
  keepEnv: [
    "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
    "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
    "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
    "GEMINI_CLI_TRUST_WORKSPACE",
    "GEMINI_SYSTEM_MD",
    "GEMINI_SANDBOX",
    "GEMINI_SANDBOX_IMAGE",
    "SEATBELT_PROFILE",
  ],
  endpointEnv: [
    "GEMINI_MODEL",
    "GOOGLE_GEMINI_BASE_URL",
    "GOOGLE_VERTEX_BASE_URL",
    "GOOGLE_GENAI_API_VERSION",
    "GOOGLE_GENAI_USE_VERTEXAI",
    "GOOGLE_GENAI_USE_GCA",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_PROJECT_ID",
    "GOOGLE_CLOUD_LOCATION",
    "CODE_ASSIST_ENDPOINT",
  ],
  credentialEnv: [
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_CLOUD_ACCESS_TOKEN",
    "GEMINI_CLI_CUSTOM_HEADERS",
  ],
  credentialsWith: { GOOGLE_GENAI_USE_VERTEXAI: ["GOOGLE_APPLICATION_CREDENTIALS"] },
  privateEnv: ["SANDBOX_FLAGS", "SANDBOX_MOUNTS", "GEMINI_SANDBOX_PROXY_COMMAND"],
};
