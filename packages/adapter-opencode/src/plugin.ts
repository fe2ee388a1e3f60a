import { createPlugin } from "./create-plugin.js";

// Export functions only: OpenCode refuses a plugin module that exports anything else.
export const NagiAgentState = createPlugin("opencode");
