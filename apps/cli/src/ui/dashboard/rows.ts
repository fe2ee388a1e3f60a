import { needOf, type PaneInfo, type Standing } from "@nagi/protocol/client";
import type { Board } from "../board.js";

/** One line of the inbox. */
export interface Row {
  id: string;
  /** What the user would call it. */
  name: string;
  /** The number and label of its workspace. */
  workspace: string;
  need: Standing;
  pane: PaneInfo;
}

const ORDER: Record<Standing, [rank: number, group: string]> = {
  blocked: [0, "NEEDS YOU"],
  failed: [1, "NEEDS YOU"],
  exited: [1, "NEEDS YOU"],
  interrupted: [2, "NEEDS YOU"],
  done: [3, "TO READ"],
  working: [4, "WORKING"],
  idle: [5, "IDLE"],
  unknown: [5, "IDLE"],
};

function placeInOrder({ need, pane }: Row): (typeof ORDER)[Standing] {
  return need === "unknown" && pane.agent === undefined ? [6, "SHELLS"] : ORDER[need];
}

export function groupOf(row: Row): string {
  return placeInOrder(row)[1];
}

export function waits(row: Row): boolean {
  return placeInOrder(row)[0] < ORDER.working[0];
}

/** Every pane, by need. Of those that wait, the longest wait is first; the rest go by workspace. */
export function rowsOf({ panes, workspaces }: Pick<Board, "panes" | "workspaces">): Row[] {
  const byId = new Map(workspaces.map((each, at) => [each.workspace_id, { ...each, at }]));
  const rows = panes.map((pane): Row => {
    const { label = "", at = 0 } = byId.get(pane.workspace_id) ?? {};
    const topic = pane.title === undefined ? pane.topic : undefined;
    const name = pane.label ?? pane.name ?? topic ?? label;
    return { id: pane.pane_id, name, workspace: `${at + 1} ${label}`, need: needOf(pane), pane };
  });
  const since = (row: Row): number => (waits(row) ? (row.pane.status_since_ms ?? 0) : 0);
  return rows.sort((a, b) => placeInOrder(a)[0] - placeInOrder(b)[0] || since(a) - since(b));
}
