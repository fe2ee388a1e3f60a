import type { PaneInfo, WorkspaceInfo } from "@nagi/protocol/client";
import { callerEnvironment } from "../../commands/origin.js";
import type { Context } from "../context.js";
import type { Destination } from "../destination.js";
import { directoryOf, hostOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";

const DASHBOARD_KEYS = "Close a pane in the dashboard: the prefix, a, then x.";
const ONE_PANE = "Splits need the tmux engine. Here, o goes to the next pane.";
const SCROLLING = "Scroll, copy and paste with your terminal's own keys.";
const UNKNOWN = "That key does nothing. The prefix, then ?, lists the keys.";
const ON_A_HOST = ["a", "?", "s", "l"];
const NOT_ON_A_HOST = "In a host's pane, the prefix takes only a, s, l, d and ?.";

/** Where a key leads, or what to say instead. */
type Answer = Destination | { say: string };

/** What a key after the prefix does under the embedded engine. The keys are the tmux engine's. */
export async function answerKey(context: Context, paneId: string, key: string): Promise<Answer> {
  const { board, client } = context;
  const pane = board.pane(paneId);
  const here: Destination = { to: "pane", paneId };
  const goTo = (next: Pick<PaneInfo, "pane_id"> | undefined, otherwise: string): Answer =>
    next && next.pane_id !== paneId ? { to: "pane", paneId: next.pane_id } : { say: otherwise };
  const currentPaneOf = async (workspace?: WorkspaceInfo): Promise<PaneInfo | undefined> => {
    if (!workspace) return undefined;
    const { workspace_id } = workspace;
    if (workspace_id === pane?.workspace_id) return pane;
    await client.request("workspace.focus", { workspace_id });
    const { panes } = await client.request("pane.list", { workspace_id });
    return panes.find(({ focused }) => focused) ?? panes[0];
  };

  if (hostOf(paneId) && !ON_A_HOST.includes(key)) return { say: NOT_ON_A_HOST };
  if (/^[1-9]$/.test(key)) {
    const workspace = board.workspaces[Number(key) - 1];
    const why = workspace ? `This is workspace ${key}.` : `There is no workspace ${key}.`;
    return goTo(await currentPaneOf(workspace), why);
  }
  switch (key) {
    case "a":
    case "?":
      return { to: "dashboard", from: paneId, help: key === "?" };
    case "s":
      return { to: "settings", back: here };
    case "n": {
      // The round goes on from the focus, which another terminal may have moved.
      await client.request("pane.focus", { pane_id: paneId });
      const { agent } = await client.request("agent.focus_next", {});
      return goTo(agent, agent ? "No other agent needs attention." : "No agent needs attention.");
    }
    case "c": {
      const launch = { cwd: pane && directoryOf(pane), caller_env: callerEnvironment() };
      const { root_pane } = await client.request("workspace.create", launch, PATIENT);
      return { to: "pane", paneId: root_pane.pane_id };
    }
    case "<":
    case ">": {
      const next = neighbour(
        board.workspaces,
        pane && board.workspaceOf(pane),
        key === "<" ? -1 : 1,
      );
      return goTo(await currentPaneOf(next), "There is no other workspace.");
    }
    case "o": {
      const siblings = board.panes.filter((each) => each.workspace_id === pane?.workspace_id);
      return goTo(neighbour(siblings, pane, 1), "This workspace has no other pane.");
    }
    case "l":
      return goTo(board.pane(context.trail[1]), "There is no last pane.");
    case "x":
      return { say: DASHBOARD_KEYS };
    case "[":
    case "]":
      return { say: SCROLLING };
    default:
      return { say: isLayoutKey(key) ? ONE_PANE : UNKNOWN };
  }
}

function neighbour<T>(items: readonly T[], item: T | undefined, step: 1 | -1): T | undefined {
  return item && items.at((items.indexOf(item) + step) % items.length);
}

/** Split, zoom, rearrange, and the arrows that move and resize. */
function isLayoutKey(key: string): boolean {
  return /^[|\-z ]$/.test(key) || /^[[O][\d;:]*[A-D]$/.test(key.slice(1));
}
