import { spawn } from "node:child_process";
import { nodeProgram } from "@nagi/core/host";
import { type BirpcReturn, createBirpc } from "birpc";
import { EngineError } from "../engine-error.js";
import program from "./keeper.ts?bundle";
import type { KeeperCalls, ServerCalls } from "./keeper-calls.js";

const REPLY_TIMEOUT_MS = 20_000;

export type Keeper = BirpcReturn<KeeperCalls, ServerCalls>;

export interface KeeperProcess {
  keeper: Keeper;
  /** Resolves with the reason once the process is gone, and every terminal with it. */
  ended: Promise<string>;
  kill(): void;
}

/** Starts the process that holds the terminals. It ends when this one does, however that ends. */
export function startKeeper(calls: ServerCalls): KeeperProcess {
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

  const keeper = createBirpc<KeeperCalls, ServerCalls>(calls, {
    post: (message) => void child.send(message, () => undefined),
    // A turn each, so that whoever awaits an answer has acted on it before the next message.
    on: (receive) => void child.on("message", (message) => setImmediate(receive, message)),
    eventNames: ["close", "attach", "input", "resize", "drained", "detach"],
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
  return { keeper, ended, kill: () => void child.kill("SIGKILL") };
}
