import { createServer } from "node:net";
import type { NagiPaths } from "@nagi/protocol";
import type { Log } from "../log.js";
import { claimSocket } from "./claim-socket.js";
import { ClientConnection, type Responder } from "./client-connection.js";

const SWEEP_MS = 1000;

/**
 * Listens on the session's socket.
 * @returns A function that removes the socket and ends every connection.
 * @throws ServerError
 */
export async function serveSocket(
  paths: NagiPaths,
  responder: Responder,
  log: Log,
): Promise<() => Promise<void>> {
  const connections = new Map<ClientConnection, () => void>();
  // A client may close its sending side and still wait for the answer.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const connection = new ClientConnection(socket, responder);
    connections.set(connection, () => socket.destroy());
    socket.on("close", () => connections.delete(connection));
  });
  const release = await claimSocket(server, paths);
  server.on("error", (error) => log.error("accepting a connection", error));

  const sweep = setInterval(() => {
    // After a stall of our own, what clients sent meanwhile is read before they are judged.
    setImmediate(() => {
      for (const connection of connections.keys()) connection.checkHealth(performance.now());
    });
  }, SWEEP_MS);

  return async () => {
    clearInterval(sweep);
    await release();
    for (const destroy of connections.values()) destroy();
  };
}
