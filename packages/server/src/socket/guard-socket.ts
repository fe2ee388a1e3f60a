import type { Services } from "../services.js";
import { messageOf } from "../support/server-error.js";
import type { SocketClaim } from "./claim-socket.js";

const CHECK_MS = 500;

/**
 * Puts back a socket that was removed, since nothing could reach the panes without it. Calls
 * `superseded` if another server got there first.
 * @returns A function that ends the guard.
 */
export function guardSocket(
  { log, saver, paths }: Services,
  claim: SocketClaim,
  superseded: () => void,
): () => Promise<void> {
  let repair: Promise<void> | undefined;

  async function putBack(): Promise<void> {
    try {
      await claim.take();
      log.withdraw("socket");
      if (claim.check() === "held") log.info(`${paths.socketPath} was removed, and is back.`);
      // The saved session may have gone with it.
      saver.rewrite();
    } catch (error) {
      log.warn("socket", messageOf(error));
    }
    repair = undefined;
  }

  const timer = setInterval(() => {
    const state = repair ? "held" : claim.check();
    if (state === "missing") repair = putBack();
    if (state !== "superseded") return;
    clearInterval(timer);
    log.info(`Another server has taken over from this one (pid ${process.pid}).`);
    superseded();
  }, CHECK_MS).unref();

  return async () => {
    clearInterval(timer);
    await repair;
  };
}
