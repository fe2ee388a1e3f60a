import { ApiError } from "@nagi/protocol";
import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import { describePane } from "../subscribers/describe.js";
import { optionalLabel } from "../support/plain-text.js";
import { parseKey } from "../terminals/keys.js";
import { linesWanted } from "../terminals/terminal-text.js";
import { guardTyping, noteAgentNames } from "../tracking/typing.js";
import { closePanes, focusPane } from "../workspaces/lifecycle.js";
import { createPane } from "./create-pane.js";
import { type Handlers, OK } from "./handlers.js";
import { findTarget } from "./target.js";

type PaneMethod = `pane.${
  | "list"
  | "get"
  | "split"
  | "focus"
  | "rename"
  | "close"
  | "send_keys"
  | "send_input"
  | "read"}`;

export function paneMethods(services: Services): Handlers<PaneMethod> {
  const { registry } = services;
  return {
    "pane.list": ({ workspace_id }) => {
      const workspace = workspace_id === undefined ? undefined : registry.workspace(workspace_id);
      const panes = registry.listPanes(workspace).map((pane) => describePane(services, pane));
      return { type: "pane_list", panes };
    },
    "pane.get": ({ pane_id }) => {
      const named = registry.panes.has(pane_id) ? undefined : findTarget(services, pane_id);
      return { type: "pane_info", pane: describePane(services, named ?? registry.pane(pane_id)) };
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
      await beside.inTurn(() => beside.watcher?.look());
      const pane = await createPane(services, { ...request, beside: registry.pane(beside.id) });
      return { type: "pane_info", pane: describePane(services, pane) };
    },
    "pane.focus": async ({ pane_id, origin }) => {
      const pane = registry.pane(pane_id);
      await focusPane(services, pane, origin);
      return { type: "pane_info", pane: describePane(services, pane) };
    },
    "pane.rename": async ({ pane_id, label }) => {
      const pane = registry.pane(pane_id);
      pane.label = optionalLabel(label);
      // A label that is given to a shell means the shell.
      pane.agentNames = pane.agentNames.filter((name) => name === pane.name);
      if (pane.state.run) noteAgentNames(services, pane);
      publishPane(services, pane);
      await services.saver.saved();
      return { type: "pane_info", pane: describePane(services, pane) };
    },
    "pane.close": async ({ pane_id }) => {
      await closePanes(services, [registry.pane(pane_id)]);
      return OK;
    },
    "pane.send_keys": async ({ pane_id, keys }) => {
      await services.engine.sendKeys(registry.pane(pane_id).id, keys);
      return OK;
    },
    "pane.send_input": async ({ pane_id, text = "", keys = [], guard }) => {
      const pane = registry.pane(pane_id);
      // A bad key must not leave the text typed and unsent.
      for (const key of keys) parseKey(key);
      // Handed over together, so that another client's input cannot come between them.
      const { engine } = services;
      const send = (): Promise<unknown> =>
        Promise.all([text && engine.paste(pane.id, text), engine.sendKeys(pane.id, keys)]);
      // One character is how a dialog is answered.
      if (!guard || /^.?$/su.test(text)) {
        await send();
        return OK;
      }
      // The turn ends with the handing over: a pane that reads slowly must not hold up its reports.
      const { sent } = await pane.inTurn(async () => {
        await guardTyping(services, pane, guard.target ?? pane.id);
        return { sent: send() };
      });
      await sent;
      return OK;
    },
    "pane.read": async ({ pane_id, source, lines, format = "text" }) => {
      const { workspace } = registry.pane(pane_id);
      const [text, alternate] = await Promise.all([
        services.engine.read(pane_id, { source, lines, format }),
        lacksScrollback(services, pane_id, linesWanted({ source, lines })),
      ]);
      const limits = { truncated: false, alternate_screen: alternate || undefined };
      const ids = { pane_id, workspace_id: workspace.id, tab_id: workspace.tabId };
      return {
        type: "pane_read",
        read: { ...ids, source, format, text, revision: 0, ...limits },
      };
    },
  };
}

/** Whether the last `count` lines reach above the screen of a program that keeps no scrollback. */
async function lacksScrollback({ engine }: Services, paneId: string, count = 0): Promise<boolean> {
  if (count === 0 || !(await engine.onAlternateScreen(paneId))) return false;
  return count > (await engine.read(paneId, { source: "visible" })).split("\n").length;
}
