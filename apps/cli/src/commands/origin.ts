import { type NagiPaths, type Params, VIEW_VARIABLE } from "@nagi/protocol/client";

/** The terminal or pane that this command was started from, unless it addresses another server. */
export function originFor({ socketPath }: NagiPaths): Params<"pane.focus">["origin"] {
  const { NAGI_SOCKET_PATH, NAGI_PANE_ID, [VIEW_VARIABLE]: view } = process.env;
  if (socketPath !== NAGI_SOCKET_PATH) return undefined;
  return { view: view || undefined, pane: NAGI_PANE_ID || undefined };
}
