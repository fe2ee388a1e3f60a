import { type Clock, every } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import type { SocketClaim } from "./claim-socket.js";

const CHECK_MS = 500;

/**
 * Puts back a socket that was removed, since nothing could reach the panes without it. Calls
 * `superseded` if another server got there first.
 * @returns A function that ends the guard.
 */
export function guardSocket(
  claim: SocketClaim,
  clock: Clock,
  log: Log,
  { repaired, superseded }: Record<"repaired" | "superseded", () => void>,
): () => Promise<void> {
  let repair: Promise<void> | undefined;

  async function putBack(): Promise<void> {
    try {
      await claim.take();
      log.withdraw("socket");
      if (claim.check() === "held") log.info(`${claim.paths.socketPath} was removed, and is back.`);
      repaired();
    } catch (error) {
      log.warn("socket", messageOf(error));
    }
    repair = undefined;
  }

  const endChecks = every(clock, CHECK_MS, () => {
    const state = repair ? "held" : claim.check();
    if (state === "missing") repair = putBack();
    if (state !== "superseded") return;
    endChecks();
    log.info(`Another server has taken over from this one (pid ${process.pid}).`);
    superseded();
  });

  return async () => {
    endChecks();
    await repair;
  };
}
