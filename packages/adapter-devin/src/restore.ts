import type { RestoreFacts } from "@nagi/core";

/** The flags are from copies of Devin's help, up to 3000.14, and were not run. */
export const restore: Partial<RestoreFacts> = {
  flags: [
    { effect: "restricts", names: ["--sandbox"] },
    { effect: "either", takes: "name", names: ["--permission-mode"] },
    { effect: "either", takes: "path", names: ["--config", "--agent-config"] },
    { effect: "neutral", names: ["--cloud"] },
    { effect: "neutral", takes: "name", names: ["--model", "--process-model"] },
    { effect: "conversation", names: ["-c", "--continue"] },
    { effect: "conversation", takes: "name", optional: true, names: ["-r", "--resume"] },
  ],
  keepEnv: ["DEVIN_SANDBOX", "DEVIN_PERMISSION_MODE"],
};
