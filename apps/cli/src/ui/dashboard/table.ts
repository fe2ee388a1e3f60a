import type { PaneInfo } from "@nagi/protocol/client";
import { timeSince } from "../../output/time.js";
import type { Board } from "../board.js";
import { directoryOf, nameOf, stateOf, summaryOf } from "../pane-facts.js";
import {
  clip,
  clipStart,
  firstVisible,
  fit,
  gap,
  type Line,
  span,
  tilde,
  widthOf,
} from "../text.js";
import { ACCENT, BAD, BOLD, FAINT, listRow, MUTED } from "../theme.js";

const GAP = 2;
const STATE_WIDTH = " ▲ blocked ".length;
/** Narrower than this, the directory gives way to the title. The selected pane still shows its own. */
const WIDTH_FOR_DIRECTORY = 76;
const WIDTH_FOR_RESUME_WORD = 100;

type Source = Pick<Board, "panes" | "workspaces">;

interface Column {
  title: string;
  /** The share of the width that it may take. The last column has the rest. */
  share: number;
  least?: number;
  /** The space after it. */
  gap?: number;
  cell(pane: PaneInfo, limit: number): Line;
}

function columnsFor(
  { panes, workspaces }: Source,
  width: number,
  now: number,
  top: PaneInfo | undefined,
): Column[] {
  const workspace: Column = {
    title: "WORKSPACE",
    share: 0.17,
    cell(pane): Line {
      const first = panes.find(({ workspace_id }) => workspace_id === pane.workspace_id);
      if (pane !== first && pane !== top) return [];
      const index = workspaces.findIndex(({ workspace_id }) => workspace_id === pane.workspace_id);
      return [span(`${index + 1} `, MUTED), span(workspaces[index]?.label ?? "", ACCENT)];
    },
  };
  const directory: Column = {
    title: "DIRECTORY",
    share: 0.2,
    cell: (pane, limit) => [clipStart(span(tilde(directoryOf(pane)), MUTED), limit)],
  };
  const profile: Column = {
    title: "PROFILE",
    share: 0.12,
    gap: 1,
    cell: (pane) => [span(pane.profile ?? "", MUTED)],
  };
  const spelled = width >= WIDTH_FOR_RESUME_WORD;
  return [
    workspace,
    {
      title: "AGENT",
      share: 0.2,
      gap: 1,
      cell(pane): Line {
        if (pane.agent === undefined) return [span(nameOf(pane), MUTED)];
        return [span(nameOf(pane), pane.agent_status === "blocked" ? { ...BAD, ...BOLD } : BOLD)];
      },
    },
    ...(panes.some((pane) => pane.profile) ? [profile] : []),
    // It has a cell of space on each side, and keeps its width while states come and go.
    { title: " STATE", share: 0.2, least: STATE_WIDTH, gap: 1, cell: stateOf },
    {
      title: "FOR",
      share: 0.1,
      cell: ({ agent, status_since_ms: since }) =>
        agent && since ? [span(timeSince(since, now).padStart(3), MUTED)] : [],
    },
    {
      title: spelled ? "RESUME" : "↻",
      share: 0.1,
      cell: ({ agent, resumable }) =>
        resumable
          ? [span(spelled ? "↻ yes" : "↻", MUTED)]
          : agent && spelled
            ? [span("  no", FAINT)]
            : [],
    },
    ...(width >= WIDTH_FOR_DIRECTORY ? [directory] : []),
    { title: "TITLE", share: 1, cell: summaryOf },
  ];
}

/** The panes by workspace under a row of titles, scrolled so that the selected one shows. */
export function paneTable(
  { panes, workspaces }: Source,
  selected: PaneInfo | undefined,
  { width, height, now }: { width: number; height: number; now: number },
): Line[] {
  const room = Math.max(1, height - 1);
  const start = firstVisible(selected ? panes.indexOf(selected) : 0, panes.length, room);
  const shown = panes.slice(start, start + room);
  let rest = width - 3;
  const laidOut = columnsFor({ panes, workspaces }, width, now, shown[0]).map((column) => {
    const limit = Math.max(
      0,
      Math.min(rest, Math.max(STATE_WIDTH, Math.floor(width * column.share))),
    );
    const cells = [[span(column.title, FAINT)], ...shown.map((pane) => column.cell(pane, limit))];
    const used = Math.min(limit, Math.max(column.least ?? 0, ...cells.map(widthOf)));
    const after = column.gap ?? GAP;
    rest -= used + after;
    return cells.map((cell) => [...fit(cell, used), gap(after)]);
  });
  const row = (index: number): Line =>
    clip(
      laidOut.flatMap((cells) => cells[index] ?? []),
      width - 3,
      "",
    );
  const rows = shown.map((pane, index) => listRow(row(index + 1), pane === selected, width));
  const hidden = [
    start > 0 ? ` ↑${start}` : "",
    start + room < panes.length ? ` ↓${panes.length - start - room}` : "",
  ].join("");
  const titles = clip([gap(2), ...row(0)], width - hidden.length - 1, "");
  return [[...fit(titles, width - hidden.length - 1), span(hidden, MUTED)], ...rows];
}
