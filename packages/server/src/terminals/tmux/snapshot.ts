import { constants } from "node:os";
import type { EnginePane } from "../engine.js";
import { PANE_ID_OPTION } from "./appearance.js";
import type { ControlClient } from "./control-client.js";
import { ORIGIN_FORMAT, WAITING_OPTION } from "./pane-commands.js";
import { CONTROL_SESSION, type Command, PANES_SESSION } from "./syntax.js";
import { isCover, ONLY_OPTION, viewOf } from "./views.js";

/** Keeps a pane's identity in tmux, for the next server to adopt it by. */
const TAG_OPTION = "@nagi-pane";

type Tag = Omit<EnginePane, "pid">;
type Position = Pick<TerminalRow, "window" | "pane">;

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

/** A user's terminal. */
export interface TerminalRow {
  /** tmux's name for it, and the pid of its tmux client. */
  client: string;
  pid: string;
  /** Its session, and what is current there, even while a cover hides it. */
  view: string;
  window: string;
  pane: string;
  covered: boolean;
  /** It has the focus, and the pane is on it. */
  viewing: boolean;
  /** When its last key came, in epoch seconds. */
  usedAt: number;
  /** Nagi's id of the one pane that it may show, if it is bare. */
  only: string | undefined;
}

/** What tmux holds at one moment. */
export interface Snapshot {
  panes: Map<string, PaneRow>;
  /** By window. */
  layouts: Map<string, string>;
  /** The windows of the panes' session, and of the control session. */
  shownWindows: Set<string>;
  heardWindows: Set<string>;
  /** The current pane of the panes' session. */
  current: string | undefined;
  /** Whether a client is attached, by session. */
  sessions: Map<string, boolean>;
  terminals: TerminalRow[];
  /** The bare terminals that have come to another pane. They are not among `terminals`. */
  strays: TerminalRow[];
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
  "#{session_attached}",
  "#{window_id}",
  "#{window_index}",
  "#{?window_active,#{pane_id},}",
  "#{window_layout}",
];
const CLIENT_FIELDS = [
  "#{client_name}",
  "#{client_pid}",
  "#{session_name}",
  "#{client_activity}",
  `#{${ONLY_OPTION}}`,
  // The first release showed the dashboard in a popup, which may still be open.
  "#{client_flags}#{?#{m:*<#{client_pid}>*,#{@nagi-covered}},#,popup,}",
];

/** Returns nothing while tmux is shutting down, when its panes vanish through no user's choice. */
export async function takeSnapshot(client: ControlClient): Promise<Snapshot | undefined> {
  // A window is listed once for each session that holds it. A new one is not yet in the control
  // session, but tmux 3.6 calls it linked for being in the views.
  const isNew = `#{?${TAG_OPTION},#{!=:#{window_linked},1},1}`;
  const once = `#{||:#{==:#{session_name},${CONTROL_SESSION}},${isNew}}`;
  const [paneLines = [], clientLines = [], windowLines = []] = await client.runAll([
    ["list-panes", "-a", "-f", once, "-F", PANE_FIELDS.join(" ")],
    ["list-clients", "-F", CLIENT_FIELDS.join(" ")],
    ["list-windows", "-a", "-F", WINDOW_FIELDS.join(" ")],
  ]);

  const snapshot: Snapshot = {
    panes: new Map(),
    layouts: new Map(),
    shownWindows: new Set(),
    heardWindows: new Set(),
    current: undefined,
    sessions: new Map(),
    terminals: [],
    strays: [],
  };
  const positions = new Map<string, Position>();
  let anchor: string | undefined;
  for (const line of windowLines) {
    const [session = "", attached, window = "", index, pane, layout = ""] = line.split(" ");
    snapshot.sessions.set(session, attached !== "0");
    if (isCover(session)) continue;
    snapshot.layouts.set(window, layout);
    if (pane) positions.set(session, { window, pane });
    if (session === PANES_SESSION) snapshot.shownWindows.add(window);
    else if (session === CONTROL_SESSION && index === "0") anchor = window;
    else if (session === CONTROL_SESSION) snapshot.heardWindows.add(window);
  }
  if (!anchor) return undefined;
  snapshot.current = positions.get(PANES_SESSION)?.pane;
  for (const row of paneLines.map(parsePane)) {
    if (row.window !== anchor && snapshot.layouts.has(row.window)) snapshot.panes.set(row.id, row);
  }
  for (const row of clientLines.flatMap((line) => parseTerminal(line, positions) ?? [])) {
    const isStray = row.only && row.only !== snapshot.panes.get(row.pane)?.tag?.paneId;
    (isStray ? snapshot.strays : snapshot.terminals).push(row);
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

function parseTerminal(line: string, positions: Map<string, Position>): TerminalRow | undefined {
  const [client = "", pid = "", session = "", usedAt, only, flags = ""] = line.split(" ");
  const view = viewOf(session);
  const position = positions.get(view);
  if (!position || flags.includes("control-mode")) return undefined;
  const covered = isCover(session);
  const viewing = !covered && /\bfocused\b/.test(flags) && !/suspended|popup/.test(flags);
  return {
    client,
    pid,
    view,
    ...position,
    covered,
    viewing,
    usedAt: Number(usedAt),
    only: only || undefined,
  };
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
