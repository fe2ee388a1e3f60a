import { NEEDS, needOf, type PaneInfo, standingOf } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { Decorator, PaneDecoration } from "../terminals/engine.js";
import type { Workspace, WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import { describePane } from "./describe.js";

/** Keeps the panes' borders and the status line up to date. */
export function updateBorders(
  change: WorkspaceChange,
  to: Decorator,
  registry: Registry,
  settings: Settings,
): void {
  if ("pane" in change && change.pane.guest) return;
  const decorateWorkspace = ({ id, label, number, status, panes }: Workspace): void => {
    if (!to.decorateWorkspace) return;
    const needs = panes.map((pane) => needOf(describePane(pane, settings)));
    const most = NEEDS.find((need) => needs.includes(need));
    to.decorateWorkspace(id, { name: label, number, status: most ?? status });
  };
  if (change.type === "pane_opened" || change.type === "pane_updated") {
    to.decoratePane?.(change.pane.id, borderOf(describePane(change.pane, settings)));
    decorateWorkspace(change.pane.workspace);
  }
  if (change.type === "workspace_updated") decorateWorkspace(change.workspace);
  // Those after it have new numbers.
  if (change.type === "workspace_closed") registry.workspaces.forEach(decorateWorkspace);
}

export function borderOf(pane: PaneInfo): PaneDecoration {
  const { agent, agent_status, title, topic, summary, message } = pane;
  const standing = standingOf(pane);
  const why = standing === "blocked" || standing === "failed" ? (summary ?? message) : undefined;
  return {
    name: pane.display_agent ?? pane.label ?? pane.name ?? agent,
    status: agent === undefined ? undefined : standing,
    need: needOf(pane),
    statusLabel: standing === "failed" ? undefined : pane.state_labels?.[agent_status],
    checkout: [pane.repo, pane.branch].filter(Boolean).join(":"),
    label: title ?? why ?? message ?? topic ?? summary,
  };
}
