import type { Environment } from "@nagi/core";
import type { Cover } from "../conversations/profile-command.js";
import { readStartedCommand } from "../conversations/started-command.js";
import type { Services } from "../services.js";
import {
  decoratePane,
  decorateWorkspace,
  publishChange,
  publishPane,
  publishWorkspace,
} from "../subscribers/client-events.js";
import { describePane, describeWorkspace } from "../subscribers/describe.js";
import type { Origin, SpawnRequest } from "../terminals/engine.js";
import { PaneWatcher } from "../tracking/screen-watch.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { paneEnvironment } from "./environment.js";
import type { Workspace } from "./registry.js";

export interface StartOptions
  extends Pick<SpawnRequest, "argv" | "notice" | "failureNotice" | "split"> {
  /** All but Nagi's own variables. Default: what the server passes on. */
  env?: Environment;
  /** The profile that `argv` was made from. */
  cover?: Cover;
}

/** Starts the terminal of a pane that is in the registry. A shell follows `argv`. */
export async function startPane(
  services: Services,
  pane: Pane,
  { env: wanted, cover, ...options }: StartOptions,
): Promise<void> {
  const { argv } = options;
  const env = paneEnvironment(services, pane, wanted);
  pane.started = argv && {
    ...readStartedCommand(argv, services.catalog.adapters, { cwd: pane.cwd, env }),
    cover,
  };
  const { pid } = await services.engine.spawn({
    ...options,
    paneId: pane.id,
    workspaceId: pane.workspace.id,
    cwd: pane.cwd,
    env,
    thenShell: argv !== undefined,
  });
  if (services.registry.has(pane)) watchPane(services, pane, pid);
  else await services.engine.close(pane.id);
}

/** Begins to follow a pane that is running. */
export function watchPane(services: Services, pane: Pane, pid: number): void {
  const watcher = new PaneWatcher(services, pane);
  pane.open(pid, watcher, (...change) => publishChange(services, ...change));
  decoratePane(services, pane);
  decorateWorkspace(services, pane.workspace);
  watcher.output();
  services.saver.liveChanged();
}

export function announcePane(services: Services, pane: Pane): void {
  const { events, registry } = services;
  const { workspace } = pane;
  if (workspace.panes.size === 1) {
    events.emit(undefined, () => ({
      event: "workspace_created",
      data: { type: "workspace_created", workspace: describeWorkspace(registry, workspace) },
    }));
  } else {
    publishWorkspace(services, workspace);
  }
  events.emit(pane.id, () => ({
    event: "pane_created",
    data: { type: "pane_created", pane: describePane(services, pane) },
  }));
}

/** Takes a pane out of the registry, and tells clients. */
export function removePane(services: Services, pane: Pane): void {
  const { events, registry, saver } = services;
  const { workspace } = pane;
  const hadFocus = registry.focusedPane === pane;
  registry.removePane(pane);
  events.emit(pane.id, () => ({
    event: "pane_closed",
    data: { type: "pane_closed", pane_id: pane.id, workspace_id: workspace.id },
  }));
  if (workspace.panes.size > 0) {
    publishWorkspace(services, workspace);
    void recordLayout(services, workspace);
  } else {
    events.emit(undefined, () => ({
      event: "workspace_closed",
      data: { type: "workspace_closed", workspace_id: workspace.id },
    }));
    // Those after it have new numbers.
    for (const each of registry.workspaces.values()) decorateWorkspace(services, each);
  }
  if (hadFocus && registry.focusedPane) announceFocus(services, registry.focusedPane);
  saver.sessionChanged();
  saver.liveChanged();
}

/** Closes panes at the user's wish, which forgets their sessions. */
export async function closePanes(services: Services, panes: readonly Pane[]): Promise<void> {
  for (const pane of panes) removePane(services, pane);
  await Promise.all([
    services.saver.saved(),
    ...panes.map((pane) => services.engine.close(pane.id)),
  ]);
}

/** Asks the engine how a workspace is arranged, to save that. */
export async function recordLayout(services: Services, workspace: Workspace): Promise<void> {
  // A workspace that is closing has no layout to give, and the last one is then as good as any.
  const layout = await services.engine.layout(workspace.id).catch(() => undefined);
  if (layout === undefined || layout === workspace.layout) return;
  workspace.layout = layout;
  services.saver.layoutChanged();
}

/** Records that a pane has the focus. Whoever moved it there has seen that the pane is done. */
export function noteFocus(services: Services, pane: Pane): void {
  const { registry } = services;
  const previous = registry.focusedPane;
  registry.focused = pane.workspace;
  pane.workspace.activePane = pane;
  if (!pane.state.viewed) {
    pane.dispatch({ type: "viewed", viewed: true });
    pane.dispatch({ type: "viewed", viewed: false });
  }
  if (previous === pane) return;
  if (previous) publishPane(services, previous);
  if (previous && previous.workspace !== pane.workspace) {
    publishWorkspace(services, previous.workspace);
    publishWorkspace(services, pane.workspace);
  }
  announceFocus(services, pane);
  services.saver.layoutChanged();
}

export async function focusPane(services: Services, pane: Pane, origin?: Origin): Promise<void> {
  await services.engine.focus(pane.id, origin);
  if (services.registry.has(pane)) noteFocus(services, pane);
}

function announceFocus(services: Services, pane: Pane): void {
  publishPane(services, pane);
  services.events.emit(pane.id, () => ({
    event: "pane_focused",
    data: { type: "pane_focused", pane_id: pane.id, workspace_id: pane.workspace.id },
  }));
}
