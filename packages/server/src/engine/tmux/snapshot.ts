import { constants } from "node:os";
import type { EnginePane } from "../pane-engine.js";
import { PANE_ID_OPTION } from "./appearance.js";
import type { ControlClient } from "./control-client.js";
import { ORIGIN_FORMAT, WAITING_OPTION } from "./pane-commands.js";
import { CONTROL_SESSION, COVERED_OPTION, type Command, PANES_SESSION } from "./syntax.js";

/** Keeps a pane's identity in tmux, for the next server to adopt it by. */
const TAG_OPTION = "@nagi-pane";

type Tag = Omit<EnginePane, "pid">;

export interface PaneRow {
  /** tmux's ids, such as `%3` and `@1`. */
  id: string;
  window: string;
  pid: number;
  tag: Tag | undefined;
  /** For a pane with no tag: who started it. A `key` pane is on its way to `waiting`. */
  origin: string;
  dead: boolean;
  /** Known a moment after it is dead. */
  status: number | undefined;
}

/** What tmux holds at one moment. */
export interface Snapshot {
  panes: Map<string, PaneRow>;
  /** By window. */
  layouts: Map<string, string>;
  /** The windows of each of the two sessions. */
  shownWindows: Set<string>;
  heardWindows: Set<string>;
  /** The current pane of the users' session. */
  current: string | undefined;
  /** The panes that users have in front of them. */
  viewed: string[];
}

const PANE_FIELDS = [
  "#{pane_id}",
  "#{window_id}",
  "#{pane_pid}",
  `#{${TAG_OPTION}}`,
  `#{?${TAG_OPTION},,#{?${WAITING_OPTION},waiting,${ORIGIN_FORMAT}}}`,
  "#{?pane_dead,#{pane_dead_status}:#{pane_dead_signal},}",
];
const WINDOW_FIELDS = [
  "#{session_name}",
  "#{window_id}",
  "#{window_index}",
  "#{?window_active,#{pane_id},}",
  "#{window_layout}",
];

/** Returns nothing while tmux is shutting down, when its panes vanish through no user's choice. */
export async function takeSnapshot(client: ControlClient): Promise<Snapshot | undefined> {
  // A window is listed once for each session that holds it.
  const once = `#{||:#{==:#{session_name},${CONTROL_SESSION}},#{!=:#{window_linked},1}}`;
  const covered = `#{?#{m:*<#{client_pid}>*,#{${COVERED_OPTION}}},covered,}`;
  const [paneLines = [], clientLines = [], windowLines = []] = await client.runAll([
    ["list-panes", "-a", "-f", once, "-F", PANE_FIELDS.join(" ")],
    ["list-clients", "-F", `#{pane_id} #{client_flags} ${covered}`],
    ["list-windows", "-a", "-F", WINDOW_FIELDS.join(" ")],
  ]);

  const snapshot: Snapshot = {
    panes: new Map(),
    layouts: new Map(),
    shownWindows: new Set(),
    heardWindows: new Set(),
    current: undefined,
    viewed: clientLines
      .filter((line) => /\bfocused\b/.test(line) && !/control-mode|suspended|covered/.test(line))
      .map((line) => line.split(" ")[0] ?? ""),
  };
  let keeper: string | undefined;
  for (const line of windowLines) {
    const [session, window = "", index, current, layout = ""] = line.split(" ");
    snapshot.layouts.set(window, layout);
    if (session === CONTROL_SESSION) {
      if (index === "0") keeper = window;
      else snapshot.heardWindows.add(window);
    } else if (session === PANES_SESSION) {
      snapshot.shownWindows.add(window);
      if (current) snapshot.current = current;
    }
  }
  if (!keeper) return undefined;
  for (const row of paneLines.map(parsePane)) {
    if (row.window !== keeper) snapshot.panes.set(row.id, row);
  }
  return snapshot;
}

export function tagCommands(id: string, { paneId, workspaceId, cwd }: Tag): Command[] {
  const tag = [paneId, workspaceId, cwd].map((text) => Buffer.from(text).toString("base64url"));
  return [
    ["set", "-p", "-t", id, TAG_OPTION, tag.join(".")],
    ["set", "-p", "-t", id, PANE_ID_OPTION, paneId],
  ];
}

function parsePane(line: string): PaneRow {
  const [id = "", window = "", pid, tag = "", origin = "", death = ""] = line.split(" ");
  const [paneId, workspaceId, cwd] = tag
    .split(".")
    .map((part) => Buffer.from(part, "base64url").toString());
  return {
    id,
    window,
    pid: Number(pid),
    tag: paneId && workspaceId && cwd ? { paneId, workspaceId, cwd } : undefined,
    origin,
    dead: death !== "",
    status: exitStatus(death),
  };
}

function exitStatus(death: string): number | undefined {
  const [status, signal] = death.split(":");
  if (status) return Number(status);
  if (!signal) return undefined;
  // A number on Linux, a name on macOS.
  const numbers: Record<string, number | undefined> = constants.signals;
  return 128 + (numbers[`SIG${signal.toUpperCase()}`] ?? (Number(signal) || 0));
}
