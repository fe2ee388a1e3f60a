import { createExtension, type ExtensionApi, hostIsOmp, RUN } from "@nagi/adapter-pi/extension";

interface ToolEvent {
  toolCallId: string;
  toolName: string;
  args?: { questions?: { question?: string }[] };
}

// Compaction has no handler here on purpose: subscribing to `session_before_compact` turns off
// OMP's background compaction (18.2.3), and no event tells that a manual one has failed.
export default function nagiAgentState(api: ExtensionApi): void {
  if (!hostIsOmp(api)) return;
  // OMP gives no reason, and shuts the conversation on screen down only to quit or restart.
  const extension = createExtension(api, { agent: "omp", quits: () => true });
  if (!extension) return;
  const { activity, on, enterSession } = extension;
  let betweenAttempts = false;

  on("session_start", (_, context) => enterSession(context, "startup"));
  on("session_switch", ({ reason }: { reason?: string }, context) =>
    enterSession(context, reason === "resume" || reason === "fork" ? reason : "new"),
  );
  on("session_branch", (_, context) => enterSession(context, "fork"));

  on("agent_start", () => {
    betweenAttempts = false;
    activity.start(RUN);
  });
  on("agent_end", ({ willContinue }: { willContinue?: boolean }) => {
    betweenAttempts = willContinue === true;
    if (!betweenAttempts) activity.finish(RUN);
  });
  // Esc during the wait for a retry cancels it, and no further `agent_end` follows.
  on("auto_retry_end", ({ success }: { success?: boolean }) => {
    if (betweenAttempts && !success) activity.finish(RUN);
  });

  on("tool_approval_requested", ({ toolCallId, toolName }: ToolEvent) =>
    activity.ask(`approval:${toolCallId}`, { message: `Allow tool: ${toolName}`, task: RUN }),
  );
  on("tool_approval_resolved", ({ toolCallId }: ToolEvent) =>
    activity.answer(`approval:${toolCallId}`),
  );
  on("tool_execution_start", ({ toolCallId, toolName, args }: ToolEvent) => {
    if (toolName !== "ask") return;
    activity.ask(`question:${toolCallId}`, { message: args?.questions?.[0]?.question, task: RUN });
  });
  on("tool_execution_end", ({ toolCallId }: ToolEvent) =>
    activity.answer(`question:${toolCallId}`),
  );
}
