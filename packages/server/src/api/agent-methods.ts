import { ApiError, needOf, nextInNeed, type ParsedParams, type Standing } from "@nagi/protocol";
import { describeAgent, describePane } from "../subscribers/describe.js";
import { plainText } from "../support/plain-text.js";
import type { Knowledge } from "../tracking/senses.js";
import { readTurns, whyUnreadable } from "../tracking/transcript.js";
import { agentHasLeft, type Pane, type Workspace } from "../workspaces/pane.js";
import type { Panes } from "../workspaces/panes.js";
import type { Registry } from "../workspaces/registry.js";
import { askingMethods } from "./asking-methods.js";
import { createPane } from "./create-pane.js";
import { explainPane } from "./explain.js";
import type { Handlers, MethodsOf } from "./handlers.js";
import { findProfile } from "./pane-command.js";
import { findTarget } from "./target.js";

export function agentMethods(
  panes: Panes,
  knowledge: Knowledge,
): Handlers<Exclude<MethodsOf<"agent.">, "agent.restart">> {
  const { registry } = panes;
  const { settings } = knowledge;

  function findAgent(target: string): Pane {
    const pane = findTarget(registry, settings.catalog, target);
    if (!pane) throw new ApiError("agent_not_found", `agent target ${plainText(target)} not found`);
    return pane;
  }

  return {
    "agent.list": () => {
      const listed = registry.listRows().filter(isAgent);
      return { type: "agent_list", agents: listed.map((pane) => describeAgent(pane, settings)) };
    },
    "agent.get": ({ target }) => {
      const pane = findAgent(target);
      if (!isAgent(pane)) throw new ApiError("agent_not_found", `pane ${pane.id} has no agent`);
      return { type: "agent_info", agent: describeAgent(pane, settings) };
    },
    "agent.explain": async ({ target }) => {
      const pane = findAgent(target);
      const reader = pane.guest ? pane.guest.terminal : panes.terminal(pane);
      const explain = await explainPane(pane, reader, knowledge);
      return { type: "agent_explain", explain };
    },
    "agent.read": async ({ target, turns: count }) => {
      const { id, agent } = findAgent(target);
      const turns = await readTurns(agent.state, knowledge, count);
      if (turns) return { type: "agent_read", pane_id: id, turns };
      throw new ApiError("agent_read_unavailable", whyUnreadable(agent.state, knowledge));
    },
    ...askingMethods(findAgent, knowledge),
    "agent.mark": ({ target, unread }) => {
      const pane = findAgent(target);
      pane.agent.dispatch({ type: "mark", unread });
      return { type: "agent_info", agent: describeAgent(pane, settings) };
    },
    "agent.start": async (params) => {
      const { argv, cwd, env, caller_env, focus, split } = params;
      const profile = await findProfile(settings, params.profile);
      const name = plainText(params.name);
      if (name === "") throw new ApiError("invalid_agent", "name must not be blank");
      const holderOf = (): Pane | undefined =>
        [...registry.panes.values()].find((pane) => pane.name === name);
      // Its agent may have left a moment ago. Another start may take the name meanwhile.
      const last = holderOf();
      if (last?.agentNames.includes(name)) await last.agent.refresh();
      const holder = holderOf();
      if (holder && !agentHasLeft(holder, name)) {
        throw new ApiError("agent_name_taken", `the name ${name} is taken by pane ${holder.id}`);
      }
      const beside = chooseWorkspace(registry, params)?.activePane;
      const where = { cwd, focus, beside, direction: split };
      const request = { name, label: name, ...where, argv, profile, env, caller_env };
      if (holder) registry.setName(holder, undefined);
      try {
        const pane = await createPane(panes, knowledge, request);
        return { type: "agent_started", agent: describeAgent(pane, settings), argv: argv ?? [] };
      } catch (error) {
        if (holder && !holderOf()) registry.setName(holder, name);
        throw error;
      } finally {
        if (holder && registry.has(holder)) registry.updatePane(holder);
      }
    },
    "agent.focus_next": async ({ origin }) => {
      const inFront = await panes.engine().paneInFront?.(origin);
      const guests = [...registry.guests.values()];
      await Promise.allSettled(guests.map(({ guest }) => guest?.terminal?.refresh()));
      const reachable = guests.filter(({ guest }) => guest?.terminal?.hasClient);
      const fromNagi = origin?.view ?? origin?.pane;
      const at =
        reachable.find(({ guest }) => !fromNagi && guest?.terminal?.inFront) ??
        registry.panes.get(inFront ?? "") ??
        registry.focused?.activePane;
      // One that is still unread has not been visited, so the round has yet to begin.
      const from = at?.agent.state.shown.status === "blocked" ? at : undefined;
      const need = (pane: Pane): Standing => needOf(describePane(pane, settings));
      const pane = nextInNeed([...registry.listPanes(), ...reachable], need, from);
      if (pane) await panes.focus(pane, origin);
      return { type: "agent_focused", agent: pane && describeAgent(pane, settings) };
    },
  };
}

function isAgent({ name, agent }: Pane): boolean {
  return name !== undefined || agent.state.shown.agent !== undefined;
}

/** An agent gets a workspace of its own, unless the caller names one or asks for a split. */
function chooseWorkspace(
  registry: Registry,
  { workspace_id, tab_id, split }: ParsedParams<"agent.start">,
): Workspace | undefined {
  const named = workspace_id === undefined ? undefined : registry.workspace(workspace_id);
  if (tab_id === undefined) return named ?? (split && registry.focused);
  const candidates = named ? [named] : registry.workspaces;
  const workspace = candidates.find(({ tabId }) => tabId === tab_id);
  if (!workspace) throw new ApiError("tab_not_found", `tab ${plainText(tab_id)} not found`);
  return workspace;
}
