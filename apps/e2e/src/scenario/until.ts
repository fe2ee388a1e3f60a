import { setTimeout as sleep } from "node:timers/promises";

/** Only bounds a failure: an agent can take over a minute to start on a busy machine. */
const PATIENCE_MS = Number(process.env.NAGI_E2E_PATIENCE_MS ?? 180_000);
const INTERVAL_MS = 100;

type Truthy<T> = Exclude<NonNullable<T>, false>;

/** Repeats `probe` until it gives something truthy, or the time is up. */
export async function within<T>(
  ms: number,
  probe: () => T | Promise<T>,
): Promise<Truthy<T> | undefined> {
  const deadline = Date.now() + ms;
  while (Date.now() < deadline) {
    const result = await probe();
    if (result) return result as Truthy<T>;
    await sleep(INTERVAL_MS);
  }
  return undefined;
}

/** As `within`, but it fails. `what` completes "Gave up waiting for". */
export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<Truthy<T>> {
  const result = await within(PATIENCE_MS, probe);
  if (result === undefined) throw new Error(`Gave up waiting for ${what}`);
  return result;
}
