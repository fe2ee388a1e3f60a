import { presentation } from "../model/changes.js";
import type { Decorator } from "../terminals/engine.js";
import type { Pane, Workspace, WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";

/** Keeps the panes' borders and the status line up to date. */
export function updateBorders(change: WorkspaceChange, to: Decorator, registry: Registry): void {
  const { type } = change;
  if (type === "pane_opened" || type === "pane_updated") decoratePane(to, change.pane);
  if (type === "pane_opened") decorateWorkspace(to, change.pane.workspace);
  if (type === "workspace_updated") decorateWorkspace(to, change.workspace);
  // Those after it have new numbers.
  if (type === "workspace_closed")
    for (const each of registry.workspaces) decorateWorkspace(to, each);
}

function decoratePane(decorator: Decorator, { id, label, name, agent }: Pane): void {
  const { shown, reporter } = agent.state;
  const { title, display_agent, state_labels } = presentation(agent.state);
  decorator.decoratePane?.(id, {
    name: display_agent ?? label ?? name ?? shown.agent,
    status: shown.agent === undefined ? undefined : shown.status,
    statusLabel: state_labels?.[shown.status],
    label: title ?? reporter?.message,
  });
}

function decorateWorkspace(decorator: Decorator, { id, label, number, status }: Workspace): void {
  decorator.decorateWorkspace?.(id, { name: label, number, status });
}
