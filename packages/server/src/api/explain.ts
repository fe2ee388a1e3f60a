import { ApiError, type Explanation } from "@nagi/protocol";
import type { CatalogEntry } from "../config/catalog.js";
import { type Authorship, authorship } from "../model/status.js";
import type { PaneState } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { describeSession } from "../subscribers/describe.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { findMissingIntegration, resumeWarnings } from "./explain-resume.js";

/** Says who authors a pane's state, what the screen rules see, and which reports were ignored. */
export async function explainPane(services: Services, pane: Pane): Promise<Explanation> {
  await pane.inTurn(() => pane.watcher?.look());
  const live = await services.engine.screen(pane.id);
  const { run, reporter, session, shown } = pane.state;
  const current = authorship(pane.state);
  if (current.agent === undefined && !session && pane.ignored.length === 0 && !pane.name) {
    throw new ApiError(
      "agent_explain_unavailable",
      `no agent is running in pane ${pane.id}, and none has reported. If one is hidden behind a wrapper, start that with NAGI_AGENT=<id>`,
    );
  }

  const entry = services.catalog.find(current.agent);
  const skipped = reporter?.official ?? false;
  const seen = run && !skipped ? entry?.detector.explain(live) : undefined;
  const { warning, ...screen } = { warning: entry?.detector.warning, ...seen };
  const missing = await findMissingIntegration(services, pane);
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
        current.author === "screen" && pane.watcher?.settledByAgent
          ? "The screen leaves the state open, and the agent's own status file settles it."
          : reasonFor(current, pane.state, entry),
    },
    agent_session: session && describeSession(session),
    screen_detection_skipped: skipped,
    ignored_reports: [...pane.ignored],
    missing_integration: missing,
    warnings: [
      ...(warning === undefined ? [] : [warning]),
      ...(missing
        ? [
            `${missing.config_dir} has no integration, so this agent cannot be resumed. Run: ${missing.fix}`,
          ]
        : []),
      ...resumeWarnings(services, pane),
    ],
  };
}

function reasonFor(
  { author, agent }: Authorship,
  { run, reporter, resuming, quietUntil }: PaneState,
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
  return entry?.adapter.authority === "lifecycle"
    ? 'config.toml sets state_from = "screen" for this agent.'
    : "This agent's integration reports only its session, so the screen rules decide.";
}
