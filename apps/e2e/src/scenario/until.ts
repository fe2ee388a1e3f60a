import { setTimeout as sleep } from "node:timers/promises";

/** Only bounds a failure: an agent can take half a minute to start on a busy machine. */
const PATIENCE_MS = Number(process.env.NAGI_E2E_PATIENCE_MS ?? 90_000);
const INTERVAL_MS = 100;

/** Repeats `probe` until it gives something truthy. `what` completes "Gave up waiting for". */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const result = await probe();
    if (result) return result as Exclude<NonNullable<T>, false>;
    await sleep(INTERVAL_MS);
  }
  throw new Error(`Gave up waiting for ${what}`);
}
