import type { Explanation } from "@nagi/protocol/client";
import { colors } from "../../output/colors.js";
import { printable } from "../../output/printable.js";
import { timeSince } from "../../output/time.js";
import { fields, shortPath, statusCell, table } from "./layout.js";

const AUTHORS: Record<NonNullable<Explanation["authority"]>["kind"], string> = {
  integration: "the integration",
  custom: "a custom source",
  screen: "the screen",
  none: "nobody",
};

export function viewExplanation(explanation: Explanation): string {
  const {
    authority,
    agent_session: conversation,
    matched_rule: rule,
    manifest_source,
  } = explanation;
  const summary = fields({
    Pane: explanation.pane_id,
    Agent: explanation.agent ?? "none detected",
    State: statusCell(explanation.agent_status ?? explanation.state),
    "State from":
      authority && AUTHORS[authority.kind] + (authority.source ? ` (${authority.source})` : ""),
    Because: authority?.reason,
    Session: conversation && `${conversation.value} (from ${conversation.source})`,
    Screen: screenVerdict(explanation),
    Rules: manifest_source ? shortPath(manifest_source) : undefined,
  });
  const rules = table(explanation.evaluated_rules, {
    RULE: ({ id }) => id,
    STATE: ({ state }) => state,
    PRIORITY: ({ priority }) => String(priority),
    REGION: ({ region }) => region,
    MATCH: ({ id, matched }) =>
      matched ? { text: id === rule?.id ? "wins" : "yes", paint: colors.green } : "no",
  });
  const ignored = table(explanation.ignored_reports ?? [], {
    AGO: ({ at_ms }) => timeSince(at_ms),
    SOURCE: ({ source }) => source,
    REPORT: ({ state, method }) => state ?? method.replace("pane.", ""),
    REASON: ({ reason }) => reason,
  });
  return [
    summary,
    section("Evidence", indented(rule?.evidence?.split("\n") ?? [])),
    section("Rules tried", rules),
    section("Ignored reports", ignored),
    section("Warnings", indented(explanation.warnings ?? [])),
  ].join("");
}

function screenVerdict(explanation: Explanation): string | undefined {
  const { matched_rule: rule, fallback_reason: fallback } = explanation;
  if (explanation.screen_detection_skipped) return "not read";
  if (!rule) return fallback ? `no rule matched (${fallback})` : undefined;
  return `rule ${rule.id} ${explanation.hold ? "keeps the previous state" : `says ${rule.state}`}`;
}

function indented(lines: string[]): string {
  return lines.map((line) => `  ${printable(line)}\n`).join("");
}

function section(title: string, body: string): string {
  return body.trim() === "" ? "" : `\n${colors.bold(title)}\n${body}`;
}
