import { spawn } from "node:child_process";
import { nodeProgram } from "@nagi/core/host";
import { type BirpcReturn, createBirpc } from "birpc";
import { endWithThisProcess } from "../../process/end-processes.js";
import { EngineError } from "../engine-error.js";
import program from "./keeper.ts?bundle";
import type { KeeperCalls, ServerCalls } from "./keeper-calls.js";

const REPLY_TIMEOUT_MS = 20_000;
const PING_MS = 1000;
/** Counted in pings and not by the clock, so that a machine's sleep raises no alarm. */
const MAX_MISSED_PINGS = 4;

export type Keeper = BirpcReturn<KeeperCalls, ServerCalls>;

export interface KeeperProcess {
  keeper: Keeper;
  /** Resolves with the reason once the process is gone, and every terminal with it. */
  ended: Promise<string>;
  kill(): void;
}

/**
 * Starts the process that holds the terminals. It ends when this one does, however that ends.
 * @param onStall Told when it stops answering, and when it answers again or has ended.
 */
export function startKeeper(
  calls: ServerCalls,
  onStall?: (stalled: boolean) => void,
): KeeperProcess {
  // Left alone, V8 answers a flood of output by taking 48 MB for short-lived objects.
  const flags = ["--max-semi-space-size=2", "--input-type=module"];
  const child = spawn(nodeProgram(), [...flags, "-"], {
    cwd: "/",
    env: { ...process.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined },
    // Ctrl-C on a server in the foreground must leave it the panes, to save and end in order.
    detached: true,
    stdio: ["pipe", "ignore", "inherit", "ipc"],
    serialization: "advanced",
  });
  child.stdin?.on("error", () => undefined).end(program);
  // A keeper that is stuck cannot notice the server's end.
  endWithThisProcess(child);

  const keeper = createBirpc<KeeperCalls, ServerCalls>(calls, {
    post: (message) => void child.send(message, () => undefined),
    // A turn each, so that whoever awaits an answer has acted on it before the next message.
    on: (receive) => void child.on("message", (message) => setImmediate(receive, message)),
    eventNames: ["close", "attach", "tell"],
    timeout: REPLY_TIMEOUT_MS,
    onTimeoutError: () => {
      throw new EngineError(
        "engine_unavailable",
        "the terminals' process does not answer; if that lasts, run: nagi server restart",
      );
    },
  });
  const ended = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => resolve(message));
    child.on("exit", (status, signal) => resolve(signal ?? `status ${status}`));
  }).then((cause) => {
    const reason = `the terminals' process ended (${cause})`;
    keeper.$rejectPendingCalls(({ reject }) =>
      reject(new EngineError("engine_unavailable", reason)),
    );
    return reason;
  });

  let missed = 0;
  const heard = (): void => {
    if (missed > MAX_MISSED_PINGS) onStall?.(false);
    missed = 0;
  };
  child.on("message", heard);
  const pings = setInterval(() => {
    if (missed === 0) keeper.ping().catch(() => undefined);
    if (missed++ === MAX_MISSED_PINGS) onStall?.(true);
  }, PING_MS).unref();
  void ended.then(() => clearInterval(pings)).then(heard);
  return { keeper, ended, kill: () => void child.kill("SIGKILL") };
}
