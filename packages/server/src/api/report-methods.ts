import { ApiError } from "@nagi/protocol";
import { IGNORED } from "../model/reports.js";
import type { Services } from "../services.js";
import { optionalLabel, plainText } from "../support/plain-text.js";
import type { ReportIntake } from "../tracking/intake.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";

type ReportMethod = MethodsOf<"pane.report_"> | "pane.release_agent" | "pane.clear_agent_authority";

export function reportMethods(services: Services, intake: ReportIntake): Handlers<ReportMethod> {
  const { registry } = services;
  return {
    "pane.report_agent": (params) => intake.receive({ method: "pane.report_agent", params }),
    "pane.report_agent_session": (params) =>
      intake.receive({ method: "pane.report_agent_session", params }),
    "pane.release_agent": (params) => intake.receive({ method: "pane.release_agent", params }),

    "pane.clear_agent_authority": async ({ pane_id, seq, ...params }) => {
      const pane = registry.pane(pane_id);
      const source = optionalLabel(params.source);
      const reason = await pane.inTurn(() => pane.dispatch({ type: "clear", source, seq }));
      if (services.saver.unsaved) await services.saver.saved();
      if (reason === undefined) return OK;
      pane.noteIgnored({ method: "pane.clear_agent_authority", source: source ?? "", reason });
      return { type: "ok", ignored: reason };
    },

    "pane.report_metadata": ({ pane_id, ...report }) => {
      const pane = registry.pane(pane_id);
      const label = report.agent === undefined ? undefined : plainText(report.agent);
      if (label === "") throw new ApiError("invalid_agent", "agent must not be blank");
      const agent = services.catalog.find(label)?.known.id ?? label;
      const applies_to_source = optionalLabel(report.applies_to_source);
      if (pane.reportMetadata({ ...report, agent, applies_to_source })) return OK;
      const reason = IGNORED.stale;
      pane.noteIgnored({ method: "pane.report_metadata", source: report.source, agent, reason });
      return { type: "ok", ignored: reason };
    },
  };
}
