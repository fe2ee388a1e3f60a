import { inspect } from "node:util";
import type { NagiPaths } from "@nagi/protocol/client";
import { prepareFolders, readConfig, type ServerHandle, startServer } from "@nagi/server";
import { version } from "../../../package.json";
import { CliError, complain } from "../../output/failure.js";
import { loadAdapters } from "../../registry.js";
import { keyBindings } from "../ui/key-bindings.js";
import { type StartOutcome, stopServer } from "./background.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface ForegroundOptions {
  /** Started by another command, which waits for a `StartOutcome`; the log goes to its file only. */
  background?: boolean;
  /** Stop the running server first. */
  replace?: boolean;
}

/** Runs the server in this process until a signal or `server.stop` ends it. */
export async function runServer(paths: NagiPaths, options: ForegroundOptions): Promise<void> {
  // Listening from now on, so that a signal during start-up still saves the session.
  const signalled = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });

  let server: ServerHandle;
  try {
    server = await open(paths, options);
  } catch (error) {
    const { message, fix, code } = error as Error & { fix?: string; code?: string };
    const text = fix ? `${message} ${fix}` : message;
    tellStarter({ ready: false, message: text, code });
    throw fix ? new CliError(text) : error;
  }
  // Embedded panes end with this process, and no fault of ours is worth every running turn.
  process.on("uncaughtException", (error) => complain(`Unexpected error: ${inspect(error)}`));
  tellStarter({ ready: true });

  await Promise.race([server.closed, signalled.then(() => server.stop())]);
}

async function open(paths: NagiPaths, options: ForegroundOptions): Promise<ServerHandle> {
  if (options.replace) {
    await readConfig(paths.configFile);
    prepareFolders(paths);
    await stopServer(paths, { keepPanes: true });
  }
  return startServer({
    adapters: loadAdapters,
    version,
    paths,
    bindings: keyBindings(paths),
    onLog: options.background ? undefined : complain,
  });
}

function tellStarter(outcome: StartOutcome): void {
  // The callback takes the error that comes when the starter has been interrupted.
  process.send?.(outcome, () => undefined);
}
