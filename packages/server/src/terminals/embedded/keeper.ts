// The program that holds the embedded engine's terminals. It reads them whether or not the server
// answers, so a hung server stops no agent.
import { createRequire } from "node:module";
import { createBirpc } from "birpc";
import type { TerminalSize } from "../engine.js";
import { EmbeddedPane } from "./embedded-pane.js";
import type { KeeperCalls, PaneMethod, ServerCalls } from "./keeper-calls.js";
import type { PtyOptions } from "./pty.js";

/** Output sent for an attached terminal and not yet taken. Beyond it, a repaint follows instead. */
const MAX_UNDRAWN_LENGTH = 1024 * 1024;

const panes = new Map<string, EmbeddedPane>();
const changed = new Set<string>();
let announcing = false;
let spawn: PtyOptions["spawn"];

function pane(paneId: string): EmbeddedPane {
  const found = panes.get(paneId);
  if (!found) throw new Error(`pane ${paneId} has no terminal`);
  return found;
}

/** One notice at a time, so that none pile up for a server that does not read. */
async function announce(paneId: string): Promise<void> {
  changed.add(paneId);
  if (announcing) return;
  announcing = true;
  while (changed.size > 0) {
    const paneIds = [...changed];
    changed.clear();
    await server.output(paneIds).catch(console.error);
  }
  announcing = false;
}

function ask(paneId: string, method: PaneMethod, ...args: unknown[]): unknown {
  return Reflect.apply(pane(paneId)[method], pane(paneId), args);
}

function attach(paneId: string, viewerId: number, size: TerminalSize): void {
  const viewed = pane(paneId);
  let undrawn = 0;
  const viewer = viewed.attach(size, (text) => {
    undrawn += text.length;
    void server.draw(paneId, viewerId, text).then((hasRoom) => {
      undrawn -= text.length;
      if (!hasRoom) viewed.filled(viewer);
      else if (undrawn === 0) viewed.drained(viewer);
    });
    return undrawn < MAX_UNDRAWN_LENGTH;
  });
}

const calls: KeeperCalls = {
  load: (ptyModule) => {
    ({ spawn } = createRequire(ptyModule)(ptyModule));
  },
  ping: () => undefined,
  open: (paneId, request) => {
    const opened = new EmbeddedPane({
      ...request,
      spawn,
      onOutput: () => void announce(paneId),
      onExit: (status) => void server.exited(paneId, status),
    });
    panes.set(paneId, opened);
    return opened.pid;
  },
  replace: (paneId, request) => pane(paneId).replace(request),
  close: (paneId) => {
    panes.get(paneId)?.hangUp();
    panes.delete(paneId);
  },
  ask,
  tell: (paneId, ...call) => void (panes.has(paneId) && ask(paneId, ...call)),
  attach,
};

const server = createBirpc<ServerCalls, KeeperCalls>(calls, {
  post: (message) => void process.send?.(message, () => undefined),
  // A turn each, so that the answer to a `draw` is acted on before a `drained` that follows it.
  on: (receive) => void process.on("message", (message) => setImmediate(receive, message)),
  timeout: -1,
});

process.title = "nagi-terminals";
// No fault of ours is worth every running turn.
process.on("uncaughtException", console.error);
// Without a server the panes end, and the next server resumes their agents.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
