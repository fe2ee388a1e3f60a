import { ApiError, nextInNeed, type ParsedParams } from "@nagi/protocol";
import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import { describeAgent } from "../subscribers/describe.js";
import { plainText } from "../support/plain-text.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { agentHasLeft } from "../tracking/typing.js";
import { focusPane } from "../workspaces/lifecycle.js";
import type { Registry, Workspace } from "../workspaces/registry.js";
import { createPane } from "./create-pane.js";
import { explainPane } from "./explain.js";
import type { Handlers, MethodsOf } from "./handlers.js";
import { findProfile } from "./pane-command.js";
import { findTarget } from "./target.js";

export function agentMethods(services: Services): Handlers<MethodsOf<"agent.">> {
  const { registry } = services;
  return {
    "agent.list": () => {
      const panes = registry.listPanes().filter(isAgent);
      return { type: "agent_list", agents: panes.map((pane) => describeAgent(services, pane)) };
    },
    "agent.get": ({ target }) => {
      const pane = findAgent(services, target);
      if (!isAgent(pane)) throw new ApiError("agent_not_found", `pane ${pane.id} has no agent`);
      return { type: "agent_info", agent: describeAgent(services, pane) };
    },
    "agent.explain": async ({ target }) => {
      const explain = await explainPane(services, findAgent(services, target));
      return { type: "agent_explain", explain };
    },
    "agent.start": async (params) => {
      const { argv, cwd, env, caller_env, focus, split } = params;
      const profile = await findProfile(services, params.profile);
      const name = plainText(params.name);
      if (name === "") throw new ApiError("invalid_agent", "name must not be blank");
      const holderOf = (): Pane | undefined =>
        [...registry.panes.values()].find((pane) => pane.name === name);
      // Its agent may have left a moment ago. Another start may take the name meanwhile.
      const last = holderOf();
      if (last?.agentNames.includes(name)) await last.inTurn(() => last.watcher?.look());
      const holder = holderOf();
      if (holder && !agentHasLeft(holder, name)) {
        throw new ApiError("agent_name_taken", `the name ${name} is taken by pane ${holder.id}`);
      }
      const beside = chooseWorkspace(registry, params)?.activePane;
      const place = { cwd, focus, beside, direction: split };
      const command = { argv, profile, env, caller_env };
      if (holder) holder.name = undefined;
      try {
        const pane = await createPane(services, { name, label: name, ...place, ...command });
        return { type: "agent_started", agent: describeAgent(services, pane), argv: argv ?? [] };
      } catch (error) {
        if (holder && !holderOf()) holder.name = name;
        throw error;
      } finally {
        if (holder && registry.has(holder)) publishPane(services, holder);
      }
    },
    "agent.focus_next": async ({ origin }) => {
      const inFront = await services.engine.paneInFront?.(origin);
      const at = registry.panes.get(inFront ?? "") ?? registry.focusedPane;
      // One that is still done has not been visited, so the round has yet to begin.
      const from = at?.state.shown.status === "done" ? undefined : at;
      const pane = nextInNeed(registry.listPanes(), ({ state }) => state.shown.status, from);
      if (pane) await focusPane(services, pane, origin);
      return { type: "agent_focused", agent: pane && describeAgent(services, pane) };
    },
  };
}

function isAgent({ name, state }: Pane): boolean {
  return name !== undefined || state.shown.agent !== undefined;
}

function findAgent(services: Services, target: string): Pane {
  const pane = findTarget(services, target);
  if (!pane) throw new ApiError("agent_not_found", `agent target ${plainText(target)} not found`);
  return pane;
}

/** An agent gets a workspace of its own, unless the caller names one or asks for a split. */
function chooseWorkspace(
  registry: Registry,
  { workspace_id, tab_id, split }: ParsedParams<"agent.start">,
): Workspace | undefined {
  const named = workspace_id === undefined ? undefined : registry.workspace(workspace_id);
  if (tab_id === undefined) return named ?? (split && registry.focused);
  const candidates = named ? [named] : [...registry.workspaces.values()];
  const workspace = candidates.find(({ tabId }) => tabId === tab_id);
  if (!workspace) throw new ApiError("tab_not_found", `tab ${plainText(tab_id)} not found`);
  return workspace;
}
