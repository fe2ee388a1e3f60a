import type { Environment } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import { plainText } from "../plain-text.js";
import type { Services } from "../services.js";
import type { Pane } from "./pane.js";

export type Variables = Readonly<Record<string, string>>;

/** What a server started from inside a pane would pass on, beside the variables that it sets. */
const STALE = ["NAGI_AGENT", "NAGI_SESSION"];

export function checkVariables(variables: Variables = {}): void {
  for (const [name, value] of Object.entries(variables)) {
    if (name === "" || /[=\0]/.test(name) || value.includes("\0")) {
      throw new ApiError(
        "invalid_env",
        `cannot set "${plainText(name)}": a name must not be empty or hold "=", and neither name nor value may hold NUL`,
      );
    }
  }
}

/** A pane's whole environment. Its Nagi variables beat those that the caller set or unset. */
export function paneEnvironment(
  services: Services,
  pane: Pane,
  asked: Environment = {},
): Variables {
  const { env, catalog, config, paths } = services;
  const facts = catalog.adapters.map((adapter) => adapter.process);
  // An agent that finds its own markers takes itself for a child, and may save no transcript.
  const scrubbed = new Set([...STALE, ...facts.flatMap(({ childMarkers }) => childMarkers ?? [])]);
  const inherited = Object.entries(env).filter(([name]) => !scrubbed.has(name));
  const variables = Object.entries({
    ...Object.fromEntries(inherited),
    ...Object.fromEntries(facts.flatMap(({ paneEnv }) => Object.entries(paneEnv ?? {}))),
    ...(config.server.shell !== undefined && { SHELL: config.server.shell }),
    PWD: pane.cwd,
    ...asked,
    ...(paths.session !== undefined && { NAGI_SESSION: paths.session }),
    NAGI_ENV: "1",
    NAGI_SOCKET_PATH: paths.socketPath,
    NAGI_WORKSPACE_ID: pane.workspace.id,
    NAGI_TAB_ID: pane.workspace.tabId,
    NAGI_PANE_ID: pane.id,
    NAGI_DROP_DIR: services.dropDir,
    NAGI_NODE: process.execPath,
  });
  return Object.fromEntries(
    variables.filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}
