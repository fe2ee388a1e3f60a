import type { Services } from "../services.js";
import { publishWorkspace } from "../subscribers/client-events.js";
import { describePane, describeTab, describeWorkspace } from "../subscribers/describe.js";
import { labelForDirectory } from "../support/directories.js";
import { optionalLabel } from "../support/plain-text.js";
import { closePanes, focusPane } from "../workspaces/lifecycle.js";
import { createPane } from "./create-pane.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";
import { findProfile } from "./pane-command.js";

export function workspaceMethods(services: Services): Handlers<MethodsOf<"workspace.">> {
  const { registry } = services;
  return {
    "workspace.create": async ({ label, ...request }) => {
      const profile = await findProfile(services, request.profile);
      const pane = await createPane(services, { ...request, profile, label: optionalLabel(label) });
      return {
        type: "workspace_created",
        workspace: describeWorkspace(registry, pane.workspace),
        tab: describeTab(registry, pane.workspace),
        root_pane: describePane(services, pane),
      };
    },
    "workspace.list": () => {
      const workspaces = [...registry.workspaces.values()].map((workspace, index) =>
        describeWorkspace(registry, workspace, index + 1),
      );
      return { type: "workspace_list", workspaces };
    },
    "workspace.focus": async ({ workspace_id, origin }) => {
      const workspace = registry.workspace(workspace_id);
      if (workspace.activePane) await focusPane(services, workspace.activePane, origin);
      return { type: "workspace_info", workspace: describeWorkspace(registry, workspace) };
    },
    "workspace.rename": async ({ workspace_id, label }) => {
      const workspace = registry.workspace(workspace_id);
      workspace.label = optionalLabel(label) ?? labelForDirectory(workspace.activePane?.cwd ?? "/");
      publishWorkspace(services, workspace);
      await services.saver.saved();
      return { type: "workspace_info", workspace: describeWorkspace(registry, workspace) };
    },
    "workspace.close": async ({ workspace_id }) => {
      await closePanes(services, [...registry.workspace(workspace_id).panes]);
      return OK;
    },
  };
}
