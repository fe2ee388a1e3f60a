import { basename } from "node:path";
import { type HistoryEntry, type HostInfo, needOf, type PaneInfo } from "@nagi/protocol/client";
import type { Board } from "../board.js";
import { agentOf, directoryOf, outsideOf, pastPlaceOf, placeOf } from "../pane-facts.js";
import type { Look } from "../theme.js";

interface RowFacts {
  /** Its pane's id, if it has a pane. */
  id: string;
  /** What the user would call it. */
  name: string;
  agent: string;
  place: string;
  directory: string;
  /** The number and label of its workspace, or else where it runs. */
  workspace: string;
  need: Look;
  /** When it came to stand as it does, in epoch milliseconds. */
  since?: number;
}

export interface PaneRow extends RowFacts {
  pane: PaneInfo;
  left?: undefined;
}

/** An agent that has exited or is held. It also stands for the shell that it left in its pane. */
export interface LeftRow extends RowFacts {
  pane?: PaneInfo;
  left: HistoryEntry;
}

/** One line of the inbox. */
export type Row = PaneRow | LeftRow;

const ORDER: Record<Look, [rank: number, group: string]> = {
  blocked: [0, "NEEDS YOU"],
  failed: [1, "NEEDS YOU"],
  exited: [1, "NEEDS YOU"],
  interrupted: [2, "NEEDS YOU"],
  held: [2, "NEEDS YOU"],
  done: [3, "TO READ"],
  working: [4, "WORKING"],
  idle: [5, "IDLE"],
  unknown: [5, "IDLE"],
  left: [6, "EXITED"],
  stale: [8, "STALE"],
};

function placeInOrder({ need, pane }: Row): (typeof ORDER)[Look] {
  return need === "unknown" && pane?.agent === undefined ? [7, "SHELLS"] : ORDER[need];
}

export function groupOf(row: Row): string {
  return placeInOrder(row)[1];
}

export function waits(row: Row): boolean {
  return placeInOrder(row)[0] < ORDER.working[0];
}

/** Every row, by need. Of those that wait, the longest wait is first; the rest go by workspace. */
export function rowsOf(board: Pick<Board, "panes" | "workspaces" | "left" | "hosts">): Row[] {
  const byId = new Map(
    board.workspaces.map(({ workspace_id, label }, at) => [workspace_id, { label, at }]),
  );
  const rows = new Map<string, Row>();
  for (const pane of board.panes) {
    const { label = basename(directoryOf(pane)), at = 0 } = byId.get(pane.workspace_id) ?? {};
    rows.set(pane.pane_id, paneRow(pane, label, at + 1));
  }
  for (const left of board.left) {
    const row = rows.get(left.pane_id);
    const own = leftRow(left, row?.left || row?.pane.agent ? undefined : row);
    rows.set(own.id, own);
  }
  for (const host of board.hosts) for (const row of rowsOfHost(host)) rows.set(row.id, row);
  const since = (row: Row): number => (waits(row) ? (row.since ?? 0) : 0);
  return [...rows.values()].sort(
    (a, b) => placeInOrder(a)[0] - placeInOrder(b)[0] || since(a) - since(b),
  );
}

function paneRow(pane: PaneInfo, label: string, number: number): PaneRow {
  const topic = pane.title === undefined ? pane.topic : undefined;
  return {
    id: pane.pane_id,
    name: pane.label ?? pane.name ?? topic ?? label,
    agent: agentOf(pane),
    place: placeOf(pane),
    directory: directoryOf(pane),
    workspace: outsideOf(pane) ?? `${number} ${label}`,
    need: needOf(pane),
    since: pane.agent ? pane.status_since_ms : undefined,
    pane,
  };
}

/** Any change brings a new object for its host, so the rows of the others need not be made again. */
const hostRows = new WeakMap<HostInfo, PaneRow[]>();

function rowsOfHost(host: HostInfo): PaneRow[] {
  const rows = hostRows.get(host) ?? host.agents.map(hostRow);
  hostRows.set(host, rows);
  return rows;
}

function hostRow(pane: PaneInfo): PaneRow {
  const row = paneRow(pane, basename(directoryOf(pane)), 0);
  const need = pane.stale ? "stale" : row.need;
  return { ...row, name: `${pane.host}/${row.name}`, workspace: outsideOf(pane) ?? "", need };
}

function leftRow(left: HistoryEntry, shell: PaneRow | undefined): LeftRow {
  return {
    id: shell?.id ?? `${left.agent} ${left.id}`,
    name: left.name ?? left.topic ?? basename(left.cwd),
    agent: agentOf(left),
    place: pastPlaceOf(left),
    directory: left.cwd,
    workspace: shell?.workspace ?? "",
    need: left.state === "held" ? "held" : shell?.need === "exited" ? "exited" : "left",
    since: left.active_at_ms,
    pane: shell?.pane,
    left,
  };
}
