import { describePane, describeWorkspace } from "../subscribers/describe.js";
import { labelForDirectory } from "../support/paths.js";
import { optionalLabel } from "../support/plain-text.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Panes } from "../workspaces/panes.js";
import { createPane } from "./create-pane.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";
import { findProfile } from "./pane-command.js";

export function workspaceMethods(
  panes: Panes,
  knowledge: Knowledge,
): Handlers<MethodsOf<"workspace.">> {
  const { registry } = panes;
  return {
    "workspace.create": async (params) => {
      const profile = await findProfile(knowledge.settings, params.profile);
      const label = optionalLabel(params.label);
      const pane = await createPane(panes, knowledge, { ...params, profile, label });
      const workspace = describeWorkspace(pane.workspace);
      const { active_tab_id: tab_id, tab_count: _count, ...shared } = workspace;
      const tab = { tab_id, ...shared, number: 1, label: "1" };
      return {
        type: "workspace_created",
        workspace,
        tab,
        root_pane: describePane(pane, knowledge.settings),
      };
    },
    "workspace.list": () => ({
      type: "workspace_list",
      workspaces: registry.workspaces.map(describeWorkspace),
    }),
    "workspace.focus": async ({ workspace_id, origin }) => {
      const workspace = registry.workspace(workspace_id);
      if (workspace.activePane) await panes.focus(workspace.activePane, origin);
      return { type: "workspace_info", workspace: describeWorkspace(workspace) };
    },
    "workspace.rename": ({ workspace_id, label }) => {
      const workspace = registry.workspace(workspace_id);
      const cwd = workspace.activePane?.agent.state.facts.cwd ?? "/";
      registry.updateWorkspace(workspace, optionalLabel(label) ?? labelForDirectory(cwd));
      return { type: "workspace_info", workspace: describeWorkspace(workspace) };
    },
    "workspace.close": async ({ workspace_id }) => {
      await panes.close(registry.workspace(workspace_id).panes);
      return OK;
    },
  };
}
