import { ApiError } from "@nagi/protocol";
import type { Catalog } from "../config/catalog.js";
import { describePane, idsOf } from "../subscribers/describe.js";
import { optionalLabel, plainText } from "../support/plain-text.js";
import type { TerminalReader } from "../terminals/engine.js";
import { linesWanted } from "../terminals/terminal-text.js";
import type { Knowledge } from "../tracking/senses.js";
import { agentHasLeft, guestTerminalOf, type Pane } from "../workspaces/pane.js";
import type { Panes } from "../workspaces/panes.js";
import { createPane } from "./create-pane.js";
import { type Handlers, OK } from "./handlers.js";
import { findTarget } from "./target.js";

type Typing = "send_keys" | "send_input";
type Verb = "list" | "get" | "split" | "focus" | "rename" | "close" | "read" | Typing;

export function paneMethods(panes: Panes, knowledge: Knowledge): Handlers<`pane.${Verb}`> {
  const { registry } = panes;
  const { settings } = knowledge;
  return {
    "pane.list": ({ workspace_id, outside }) => {
      const within = workspace_id === undefined ? undefined : [registry.workspace(workspace_id)];
      const listed = outside && !within ? registry.listRows() : registry.listPanes(within);
      return { type: "pane_list", panes: listed.map((pane) => describePane(pane, settings)) };
    },
    "pane.get": ({ pane_id }) => {
      const named = registry.panes.has(pane_id)
        ? undefined
        : findTarget(registry, settings.catalog, pane_id);
      return { type: "pane_info", pane: describePane(named ?? registry.pane(pane_id), settings) };
    },
    "pane.split": async ({ target_pane_id, workspace_id, ...request }) => {
      const workspace =
        workspace_id === undefined ? registry.focused : registry.workspace(workspace_id);
      const beside =
        target_pane_id === undefined ? workspace?.activePane : registry.pane(target_pane_id);
      if (!beside) {
        throw new ApiError("pane_not_found", "there is no pane to split; create a workspace first");
      }
      // A `cd` of a moment ago decides where the new pane starts.
      await beside.agent.refresh();
      const pane = await createPane(panes, knowledge, {
        ...request,
        beside: registry.pane(beside.id),
      });
      return { type: "pane_info", pane: describePane(pane, settings) };
    },
    "pane.focus": async ({ pane_id, origin }) => {
      const pane = registry.row(pane_id);
      await panes.focus(pane, origin);
      return { type: "pane_info", pane: describePane(pane, settings) };
    },
    "pane.rename": ({ pane_id, label }) => {
      const pane = registry.row(pane_id);
      registry.renamePane(pane, optionalLabel(label));
      return { type: "pane_info", pane: describePane(pane, settings) };
    },
    "pane.close": async ({ pane_id }) => {
      await panes.close([registry.pane(pane_id)]);
      return OK;
    },
    "pane.send_keys": async ({ pane_id, keys }) => {
      await panes.terminal(registry.row(pane_id)).type({ keys });
      return OK;
    },
    "pane.send_input": async ({ pane_id, text = "", keys = [], guard }) => {
      const pane = registry.row(pane_id);
      if (pane.guest) guestTerminalOf(pane);
      // One character is how a dialog is answered.
      const guarded = guard && !/^.?$/su.test(text);
      const check = (): void => checkAgentIsThere(settings.catalog, pane, guard?.target ?? pane.id);
      await pane.agent.type(text, keys, guarded ? check : undefined);
      return OK;
    },
    "pane.read": async ({ pane_id, source, lines, format = "text" }) => {
      const pane = registry.row(pane_id);
      const terminal = panes.terminal(pane);
      const [text, alternate] = await Promise.all([
        terminal.read({ source, lines, format }),
        lacksScrollback(terminal, linesWanted({ source, lines })),
      ]);
      const limits = { truncated: false, alternate_screen: alternate || undefined };
      const ids = { ...idsOf(pane), tab_id: pane.workspace.tabId };
      return { type: "pane_read", read: { ...ids, source, format, text, revision: 0, ...limits } };
    },
  };
}

/** Refuses text for an agent that would go to its shell. `target` is what the sender called it. */
function checkAgentIsThere(catalog: Catalog, pane: Pane, target: string): void {
  const { run, shown } = pane.agent.state;
  const isAgentId = catalog.find(target) && target !== pane.name && target !== pane.label;
  const gone = isAgentId ? shown.agent === undefined : agentHasLeft(pane, target);
  if (gone || (run?.suspended && (isAgentId || pane.agentNames.includes(target)))) {
    throw new ApiError(
      "agent_not_running",
      `the agent ${plainText(target)} ${gone ? "has left" : "is suspended"}, so nothing was typed. To type into its shell, name the pane: ${pane.id}`,
    );
  }
}

/** Whether the last `count` lines reach above the screen of a program that keeps no scrollback. */
async function lacksScrollback(reader: TerminalReader, count = 0): Promise<boolean> {
  if (count === 0 || !(await reader.onAlternateScreen())) return false;
  return count > (await reader.read({ source: "visible" })).split("\n").length;
}
