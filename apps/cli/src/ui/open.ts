import { NagiClient, type NagiPaths, VIEW_PANE_VARIABLE } from "@nagi/protocol/client";
import { callerEnvironment } from "../commands/origin.js";
import { startOnDemand } from "../commands/server/manage.js";
import { complain } from "../output/failure.js";
import { printable } from "../output/printable.js";
import { alertSequence } from "./alerts.js";
import { Board } from "./board.js";
import type { Context } from "./context.js";
import type { Destination } from "./destination.js";
import { draw } from "./draw/scenes.js";
import { firstHint, hasOffer } from "./first-run.js";
import { notSent, Outbox } from "./outbox.js";
import { outsideOf } from "./pane-facts.js";
import { PATIENT } from "./patience.js";
import { Terminal } from "./terminal.js";

const EXIT: Destination = { to: "exit" };

export interface UiOptions {
  popup?: boolean;
}

/** `nagi`: the dashboard, or under tmux the workspace, unless agents were restored or run outside. */
export async function openHome(paths: NagiPaths): Promise<void> {
  await withServer(paths, {}, async (context, notice) => {
    if (await hasOffer()) {
      const next = await draw(context, { to: "welcome", back: { to: "dashboard" } });
      if (next.to === "exit") return;
    }
    const { board, client, within } = context;
    if (board.engine !== "tmux" || within === "pane" || notice || board.panes.some(outsideOf)) {
      return visit(context, { to: "dashboard", notice });
    }
    const pane =
      board.panes.find(({ focused }) => focused) ??
      board.panes[0] ??
      (
        await client.request(
          "workspace.create",
          { cwd: process.cwd(), caller_env: callerEnvironment(), notice: await firstHint(paths) },
          PATIENT,
        )
      ).root_pane;
    return visit(context, { to: "pane", paneId: pane.pane_id });
  });
}

export function openDashboard(paths: NagiPaths, options: UiOptions): Promise<void> {
  // The focus may be in another terminal.
  const near = process.env[VIEW_PANE_VARIABLE] || undefined;
  return withServer(paths, options, (context, notice) =>
    visit(context, { to: "dashboard", near, notice }),
  );
}

/** Lets the user choose a conversation to resume. */
export function openHistory(paths: NagiPaths): Promise<void> {
  return withServer(paths, {}, (context, notice) =>
    visit(context, { to: "dashboard", history: true, notice }),
  );
}

/** Needs no server, and starts none. */
export function openSettings(paths: NagiPaths, options: UiOptions): Promise<void> {
  return withContext(paths, options, (context) => visit(context, { to: "settings", back: EXIT }));
}

/** Goes straight to a pane, and ends with it. */
export function openPane(paths: NagiPaths, paneId: string): Promise<void> {
  return withContext(paths, {}, (context) => visit(context, { to: "pane", paneId }, "exit"));
}

type Use = (context: Context) => Promise<void>;

async function withServer(
  paths: NagiPaths,
  options: UiOptions,
  use: (context: Context, restored: string) => Promise<void>,
): Promise<void> {
  // This prints its warnings, for which tmux's workspace has no room.
  const restored = await startOnDemand(paths);
  return withContext(paths, options, (context) => use(context, restored));
}

async function withContext(paths: NagiPaths, { popup }: UiOptions, use: Use): Promise<void> {
  const client = new NagiClient({ socketPath: paths.socketPath });
  const board = new Board(client);
  const terminal = new Terminal();
  const outbox = new Outbox(client);
  try {
    await board.settled;
    const { NAGI_SOCKET_PATH, NAGI_PANE_ID } = process.env;
    const inPane = NAGI_SOCKET_PATH === paths.socketPath && board.pane(NAGI_PANE_ID) !== undefined;
    const within = popup ? "popup" : inPane ? "pane" : "terminal";
    // Around a popup or a pane there is another Nagi, which has the real terminal.
    if (within === "terminal") {
      board.on("notification", (each) => terminal.write(alertSequence(each, process.env)));
    }
    await use({ paths, client, board, terminal, outbox, trail: [], within });
  } finally {
    board.close();
    terminal.release();
    for (const prompt of outbox.all) {
      const text = prompt.text.split("\n").map(printable).join("\n");
      complain(`${notSent(prompt)} to ${printable(prompt.name)}:\n${text}`);
    }
    outbox.takeBack(outbox.all);
  }
}

/** Goes from one destination to the next until the user leaves. */
async function visit(
  context: Context,
  first: Destination,
  afterPane: "dashboard" | "exit" = "dashboard",
): Promise<void> {
  let destination = first;
  let ending = afterPane;
  while (destination.to !== "exit") {
    if (destination.to === "pane") {
      const { attach } = await import("./attach/attach.js");
      destination = await attach(context, destination.paneId, ending);
    } else {
      if (destination.to === "dashboard" && !destination.reopen) ending = "dashboard";
      destination = await draw(context, destination);
    }
  }
  context.terminal.release();
  if (destination.message) complain(destination.message);
}
