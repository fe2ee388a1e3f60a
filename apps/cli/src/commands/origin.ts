import { type NagiPaths, type Params, VIEW_VARIABLE } from "@nagi/protocol/client";

/** The terminal or pane that this command was started from, unless it addresses another server. */
export function originFor({ socketPath }: NagiPaths): Params<"pane.focus">["origin"] {
  const { NAGI_SOCKET_PATH, NAGI_PANE_ID, [VIEW_VARIABLE]: view } = process.env;
  if (socketPath !== NAGI_SOCKET_PATH) return undefined;
  return { view: view || undefined, pane: NAGI_PANE_ID || undefined };
}

/** With this, a command means what it means in the caller's shell, whichever one started the server. */
export function callerEnvironment(): Record<string, string> {
  return { ...process.env } as Record<string, string>;
}
