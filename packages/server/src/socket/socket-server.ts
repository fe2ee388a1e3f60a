import { createServer } from "node:net";
import type { NagiPaths } from "@nagi/protocol";
import { type Clock, every } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { SocketClaim } from "./claim-socket.js";
import { ClientConnection, type Responder } from "./client-connection.js";

const SWEEP_MS = 1000;

export interface ServedSocket {
  claim: SocketClaim;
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
  const connections = new Map<ClientConnection, () => void>();
  // A client may close its sending side and still wait for the answer.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const connection = new ClientConnection(socket, responder, clock);
    connections.set(connection, () => socket.destroy());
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
      for (const connection of connections.keys()) connection.checkHealth();
    });
  });

  const close = async (): Promise<void> => {
    endSweeps();
    await claim.release();
    for (const destroy of connections.values()) destroy();
  };
  return { claim, close };
}
