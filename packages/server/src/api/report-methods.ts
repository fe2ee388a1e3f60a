import { ApiError, type Report, type Result, type SessionParams } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { Saver } from "../subscribers/saver.js";
import type { Log } from "../support/log.js";
import { optionalLabel } from "../support/plain-text.js";
import type { ReportIntake } from "../tracking/intake.js";
import type { Registry } from "../workspaces/registry.js";
import type { Handlers, MethodsOf } from "./handlers.js";

type ReportMethod = MethodsOf<"pane.report_"> | "pane.release_agent" | "pane.clear_agent_authority";
type Answer = Result<"pane.report_agent">;
export type Receive = (report: Report, cwd?: string) => Promise<Answer>;

/** Applies a report, and answers once a conversation that it names is on disk. */
export function receiver(intake: ReportIntake, saver: Saver): Receive {
  return async (report, cwd) => {
    const ignored = await intake.receive(report, cwd);
    const { agent_session_id: id, agent_session_path: path } = report.params as SessionParams;
    const fault = (id ?? path) !== undefined && saver.unsaved && (await saver.saved());
    if (fault) throw new ApiError("internal_error", fault);
    return { type: "ok", ignored };
  };
}

/** Applies a hook's event. A hook may well outlive its pane, and has nobody to take a refusal. */
export function receiveDropped(
  receive: Receive,
  log: Log,
  report: Report,
  cwd: string | undefined,
): Promise<unknown> {
  return receive(report, cwd).catch((error: unknown) => {
    if (!(error instanceof ApiError)) log.error("applying a hook's event", error);
  });
}

export function reportMethods(
  receive: Receive,
  registry: Registry,
  saver: Saver,
  settings: Settings,
): Handlers<ReportMethod> {
  return {
    "pane.report_agent": (params) => receive({ method: "pane.report_agent", params }),
    "pane.report_agent_session": (params) =>
      receive({ method: "pane.report_agent_session", params }),
    "pane.release_agent": (params) => receive({ method: "pane.release_agent", params }),

    "pane.clear_agent_authority": async ({ pane_id, seq, ...params }) => {
      const { agent } = registry.row(pane_id);
      const source = optionalLabel(params.source);
      const ignored = await agent.inTurn(() => agent.dispatch({ type: "clear", source, seq }));
      if (saver.unsaved) await saver.saved();
      return { type: "ok", ignored };
    },

    "pane.report_metadata": ({ pane_id, ...report }) => {
      const pane = registry.row(pane_id);
      const agent =
        report.agent === undefined ? undefined : settings.catalog.identify(report.agent).id;
      const guards = { agent, applies_to_source: optionalLabel(report.applies_to_source) };
      return {
        type: "ok",
        ignored: pane.agent.dispatch({ ...report, ...guards, type: "metadata" }),
      };
    },
  };
}
