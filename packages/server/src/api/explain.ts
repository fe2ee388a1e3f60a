import { ApiError, type Explanation } from "@nagi/protocol";
import type { CatalogEntry } from "../config/catalog.js";
import { type Authorship, authorship } from "../model/status.js";
import type { TrackedState } from "../model/tracked-state.js";
import { blindSpotOf, describeConversation } from "../subscribers/describe.js";
import type { TerminalReader } from "../terminals/engine.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Pane } from "../workspaces/pane.js";
import { findMissingIntegration, resumeWarnings } from "./explain-resume.js";

/** Says who authors a pane's state, what the screen rules see, and which reports were ignored. */
export async function explainPane(
  pane: Pane,
  reader: TerminalReader | undefined,
  knowledge: Knowledge,
): Promise<Explanation> {
  await pane.agent.refresh();
  const live = await reader?.screen();
  const { state, screenWatch } = pane.agent;
  const { run, reporter, conversation, shown, ignored } = state;
  const current = authorship(state);
  if (current.agent === undefined && !conversation && ignored.length === 0 && !pane.name) {
    throw new ApiError(
      "agent_explain_unavailable",
      `no agent is running in pane ${pane.id}, and none has reported. If one is hidden behind a wrapper, start that with NAGI_AGENT=<id>`,
    );
  }

  const entry = knowledge.settings.catalog.find(current.agent);
  const skipped = reporter?.official ?? false;
  const seen = run && live && !skipped ? entry?.detector.explain(live) : undefined;
  const { warning, ...screen } = { warning: entry?.detector.warning, ...seen };
  const missing = await findMissingIntegration(knowledge, state);
  const reports = current.author === "integration" || current.author === "custom";
  return {
    ...screen,
    evaluated_rules: [...(seen?.evaluated_rules ?? [])],
    pane_id: pane.id,
    agent: current.agent,
    state: current.state,
    agent_status: shown.status,
    authority: {
      kind: current.author,
      source: reports ? reporter?.source : undefined,
      reason:
        current.author === "screen" && screenWatch?.settledByAgent
          ? "The screen leaves the state open, and the agent's own status file settles it."
          : (!live && reasonWithoutScreen(current, state)) || reasonFor(current, state, entry),
    },
    agent_session: conversation && describeConversation(conversation),
    screen_detection_skipped: skipped,
    ignored_reports: [...ignored],
    missing_integration: missing,
    warnings: [
      ...(warning === undefined ? [] : [warning]),
      ...(missing
        ? [
            `${missing.config_dir} has no integration, so this agent cannot be resumed. Run: ${missing.fix}`,
          ]
        : []),
      ...[blindSpotOf(pane, knowledge.settings) ?? []].flat(),
      ...resumeWarnings(knowledge.settings, state),
    ],
  };
}

function reasonWithoutScreen(
  { author, state }: Authorship,
  { run }: TrackedState,
): string | undefined {
  if (author === "integration" || author === "custom" || run?.suspended) return undefined;
  return state === "unknown"
    ? "Its terminal cannot be read, and the agent has given no status."
    : "Its terminal cannot be read, so the agent's own status decides.";
}

function reasonFor(
  { author, agent }: Authorship,
  { run, reporter, resuming, quietUntil }: TrackedState,
  entry: CatalogEntry | undefined,
): string {
  if (author === "integration") return "Its integration is reporting, so the screen is not read.";
  if (author === "custom") return "A custom source has the state until it releases the pane.";
  if (run?.suspended) return "The agent is suspended or in the background.";
  if (resuming) return "The agent is about to be resumed.";
  if (quietUntil !== undefined) return "The agent has just released the pane.";
  if (agent === undefined) return "No agent is running, and no source is reporting.";
  if (!run) return "The agent has named its session, but its process cannot be seen.";
  if (entry?.detector.rules.length === 0) {
    return "This agent has no screen rules, and its integration has not reported a state.";
  }
  if (author === "none") return "The agent has only just started.";
  if (reporter) return `A dialog has opened since ${reporter.source} last reported.`;
  if (entry?.known.author === "integration") {
    return "Its integration has not reported a state, so the screen rules stand in.";
  }
  if (entry?.adapter.screenOnly)
    return "This agent has no integration, so the screen rules decide.";
  return entry?.adapter.authority === "lifecycle"
    ? 'config.toml sets state_from = "screen" for this agent.'
    : "This agent's integration reports only its session, so the screen rules decide.";
}
