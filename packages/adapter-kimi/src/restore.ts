import type { RestoreFacts } from "@nagi/core";

/** The flags are those of Kimi Code CLI 2.1.0. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "widens", names: ["-y", "--yolo", "--auto"] },
    { effect: "widens", takes: "path", names: ["--add-dir"] },
    { effect: "restricts", names: ["--plan"] },
    { effect: "either", takes: "path", names: ["--skills-dir"] },
    { effect: "neutral", takes: "name", names: ["-m", "--model"] },
    { effect: "conversation", names: ["-c", "--continue"] },
    { effect: "conversation", takes: "name", optional: true, names: ["-S", "--session"] },
    // Kimi stores its agent with the conversation, and refuses these two beside --session.
    { effect: "conversation", takes: "name", names: ["--agent"] },
    { effect: "conversation", takes: "path", names: ["--agent-file"] },
  ],
  noBarePrompt: true,
  endpointEnv: [
    "KIMI_BASE_URL",
    "KIMI_CODE_BASE_URL",
    "KIMI_MODEL_BASE_URL",
    "KIMI_MODEL_NAME",
    "KIMI_MODEL_PROVIDER_TYPE",
  ],
  credentialEnv: ["KIMI_API_KEY", "KIMI_MODEL_API_KEY", "KIMI_CODE_CUSTOM_HEADERS"],
};
