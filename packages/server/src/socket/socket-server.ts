import { createServer } from "node:net";
import type { NagiPaths } from "@nagi/protocol";
import { type Clock, every } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import { SocketClaim } from "./claim-socket.js";
import { ClientConnection, type Responder } from "./client-connection.js";

const SWEEP_MS = 1000;
const GUARD_MS = 500;

export interface ServedSocket {
  /** False once another server has taken over the socket and the saved session. */
  owned(): boolean;
  /** From now on a socket that was removed is put back, unless another server gets there first. */
  guard(on: Record<"repaired" | "superseded", () => void>): void;
  /** Removes the socket and ends every connection. */
  close(): Promise<void>;
}

/**
 * Listens on the session's socket.
 * @throws ServerError
 */
export async function serveSocket(
  paths: NagiPaths,
  responder: Responder,
  clock: Clock,
  log: Log,
): Promise<ServedSocket> {
  const connections = new Set<ClientConnection>();
  // A client may close its sending side and still wait for the answer.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const connection = new ClientConnection(socket, responder, clock);
    connections.add(connection);
    socket.on("close", () => connections.delete(connection));
  });
  const claim = new SocketClaim(server, paths);
  await claim.take().catch((error: unknown) => {
    server.close();
    throw error;
  });
  server.on("error", (error) => log.error("accepting a connection", error));

  const endSweeps = every(clock, SWEEP_MS, () => {
    // After a stall of our own, what clients sent meanwhile is read before they are judged.
    setImmediate(() => {
      for (const connection of connections) connection.checkHealth();
    });
  });

  let endGuard: (() => void) | undefined;
  let repair: Promise<void> | undefined;
  async function putBack(repaired: () => void): Promise<void> {
    try {
      await claim.take();
      log.withdraw("socket");
      if (claim.check() === "held") log.info(`${paths.socketPath} was removed, and is back.`);
      repaired();
    } catch (error) {
      log.warn("socket", messageOf(error));
    }
    repair = undefined;
  }

  return {
    owned: () => claim.check() !== "superseded",
    guard({ repaired, superseded }): void {
      endGuard = every(clock, GUARD_MS, () => {
        const state = repair ? "held" : claim.check();
        if (state === "missing") repair = putBack(repaired);
        if (state !== "superseded") return;
        endGuard?.();
        log.info(`Another server has taken over from this one (pid ${process.pid}).`);
        superseded();
      });
    },
    async close(): Promise<void> {
      endSweeps();
      endGuard?.();
      await repair;
      await claim.release();
      for (const { socket } of connections) socket.destroy();
    },
  };
}
