import { ApiError } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { Client } from "../socket/client-connection.js";
import { describePane, idsOf } from "../subscribers/describe.js";
import { asStream } from "../terminals/command-stream.js";
import { type AttachedTerminal, type Attachment, DEFAULT_SIZE } from "../terminals/engine.js";
import { checkVariables } from "../workspaces/environment.js";
import { guestTerminalOf, type Pane } from "../workspaces/pane.js";
import type { Panes } from "../workspaces/panes.js";
import { type Handlers, OK } from "./handlers.js";

export function attachMethods(
  panes: Panes,
  settings: Settings,
): Handlers<"pane.attach" | "pane.resize" | "pane.send_text"> {
  const { registry, engine, environments } = panes;
  const attached = new WeakMap<Client, { paneId: string; terminal: AttachedTerminal }>();
  const guestStreams = new Map<AttachedTerminal, Pane>();
  // The user's tmux outlives an agent in it, and would go on to show a pane that takes no keys.
  registry.changes.subscribe((change) => {
    if (change.type !== "pane_closed") return;
    for (const [terminal, pane] of guestStreams) if (pane === change.pane) terminal.detach();
  });

  return {
    "pane.attach": async ({ pane_id, cols, rows, caller_env, prefix_taken, stream }, client) => {
      const pane = registry.row(pane_id);
      if (attached.has(client)) {
        throw new ApiError("invalid_request", "this connection is already attached to a pane");
      }
      checkVariables(caller_env);
      if (caller_env) environments.login.note(caller_env);
      // Another tmux server may have taken the socket, and have a pane with the same id.
      if (pane.guest) await guestTerminalOf(pane).refresh();
      const offered: Attachment = pane.guest
        ? { kind: "command", argv: guestTerminalOf(pane).attachCommand }
        : await engine().attach(pane_id, { prefixTaken: prefix_taken, bare: stream });
      const attachment = stream ? await asStream(offered, environments.inherited()) : offered;
      if (!pane.guest && registry.has(pane)) registry.focus(pane);
      if (attachment.kind === "command") return { type: "attach_command", argv: attachment.argv };

      client.afterAnswer(() => {
        const size = { columns: cols ?? DEFAULT_SIZE.columns, rows: rows ?? DEFAULT_SIZE.rows };
        const terminal = attachment.open(size, {
          write: (text) =>
            client.send({ event: "pane_output", data: { type: "pane_output", pane_id, text } }),
          end: () => {
            client.send({ event: "pane_closed", data: { type: "pane_closed", ...idsOf(pane) } });
            client.end();
          },
        });
        attached.set(client, { paneId: pane_id, terminal });
        client.onDrain(() => terminal.drained());
        if (pane.guest) guestStreams.set(terminal, pane);
        client.hold(() => {
          guestStreams.delete(terminal);
          terminal.detach();
        });
      });
      return { type: "attach_started", pane: describePane(pane, settings) };
    },
    // From an attached terminal it is the user's typing, which also tells whether they are looking.
    "pane.send_text": async ({ pane_id, text }, client) => {
      const pane = registry.row(pane_id);
      const current = attached.get(client);
      if (current?.paneId === pane.id) current.terminal.input(text);
      else await panes.terminal(pane).sendText(text);
      return OK;
    },
    "pane.resize": ({ pane_id, cols, rows }, client) => {
      const current = attached.get(client);
      if (current?.paneId !== registry.pane(pane_id).id) {
        throw new ApiError("invalid_request", "only a connection attached to a pane can resize it");
      }
      current.terminal.resize({ columns: cols, rows });
      return OK;
    },
  };
}
