import { isInstalled, stateFrom } from "../../commands/integration/describe.js";
import { fit, gap, type Line, paragraph, type Style, span, tilde } from "../text.js";
import { BAD, BOLD, FAINT, GOOD, MUTED, WARNING } from "../theme.js";
import { type Entry, hasFailed, isRecommended } from "./entries.js";

const WIDE = 88;

const STATES = {
  current: span("✓ current", GOOD),
  outdated: span("↑ outdated", WARNING),
  broken: span("✗ broken", BAD),
  "not-installed": span("○ not installed", MUTED),
};

const GIVES = {
  lifecycle: "Reports whether it is idle, working or blocked, and which conversation to resume.",
  session: "Reports which conversation to resume. Its state is read from the screen.",
  screen: "There is nothing to install. Its state is read from the screen.",
};

export function statusOf(entry: Entry): Line {
  if (entry.status.screenOnly) return [span("none needed", MUTED)];
  return [hasFailed(entry) ? span("✗ failed", BAD) : STATES[entry.status.state]];
}

function versionOf({ status }: Entry): string {
  const { state, installedVersion, version } = status;
  if (!isInstalled(status)) return "";
  const installed = installedVersion === undefined ? "old" : `v${installedVersion}`;
  return (installedVersion ?? 0) < version && state === "outdated"
    ? `${installed}<v${version}`
    : installed;
}

function row(cells: readonly Line[], width: number): Line {
  const widths = width >= WIDE ? [22, 8, 12, 8, 16, 12] : [Math.min(22, width - 44), 4, 11, 7, 15];
  return widths.flatMap((room, index) => [...fit(cells[index] ?? [], room), gap(1)]);
}

export function titleRow(width: number): Line {
  const titles = ["AGENT", width >= WIDE ? "ON PATH" : "PATH", "STATE FROM", "VERSION", "STATUS"];
  return [
    gap(2),
    ...row(
      titles.map((title) => [span(title, FAINT)]),
      width,
    ),
  ];
}

export function entryRow(entry: Entry, width: number): Line {
  const { adapter, found } = entry;
  return row(
    [
      [span(entry.title, found ? BOLD : MUTED)],
      [found ? span("yes") : span("no", FAINT)],
      [span(stateFrom(adapter), MUTED)],
      [span(versionOf(entry), MUTED)],
      statusOf(entry),
      isRecommended(entry) ? [span("recommended", WARNING)] : [],
    ],
    width,
  );
}

/** What the last change had to say: its error, or its warnings and next steps. */
export function outcomeLines({ outcome }: Entry, width: number, indent = 2): Line[] {
  const said = (text: string, style: Style): Line[] => paragraph(tilde(text), width, style, indent);
  if (!outcome) return [];
  if ("error" in outcome) return said(outcome.error, BAD);
  const { warnings, notes } = outcome.report;
  return [...warnings, ...notes].flatMap((text) => said(text, WARNING));
}

/** What is worth knowing about the selected entry, the most pressing first. */
export function detailLines(entry: Entry, width: number): Line[] {
  const { adapter, status } = entry;
  const said = (text: string, style: Style): Line[] => paragraph(tilde(text), width, style, 2);
  const outcome = outcomeLines(entry, width);
  if (outcome.length > 0) return outcome;
  return [
    ...said(status.reason ?? "", status.state === "broken" ? BAD : WARNING),
    ...status.warnings.flatMap((warning) => said(warning, WARNING)),
    ...said(GIVES[adapter.screenOnly ? "screen" : adapter.authority], MUTED),
    ...(isInstalled(status) ? said(status.path, MUTED) : []),
  ];
}
