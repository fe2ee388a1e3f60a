import { setTimeout as sleep } from "node:timers/promises";

/** Only bounds a failure. */
export const PATIENCE_MS = 60_000;

/** Milliseconds on the system's monotonic clock, which the stand-in agent reads too. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** How long `action` takes, in milliseconds. */
export async function timed(action: () => unknown): Promise<number> {
  const start = now();
  await action();
  return now() - start;
}

/** The nearest-rank percentile, so always a value that was measured. */
export function percentile(samples: readonly number[], rank: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1];
  if (value === undefined) throw new Error("Nothing was measured");
  return value;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

/**
 * Takes one sample from each contender in every round. Their order turns from round to round, so
 * that neither a busy moment nor a warm cache favours one. Warm-up rounds are not kept.
 */
export async function interleave<Name extends string, Sample>(
  { rounds, warmUp = 1 }: { rounds: number; warmUp?: number },
  contenders: Record<Name, () => Sample | Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contenders) as Name[];
  const samples = {} as Record<Name, Sample[]>;
  for (const name of names) samples[name] = [];
  for (let round = 0; round < warmUp + rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const sample = await contenders[name]();
      if (round >= warmUp) samples[name].push(sample);
    }
  }
  return samples;
}

/** Repeats `probe` until it holds. `what` completes "Gave up waiting for". */
export async function until(
  what: string,
  probe: () => boolean | Promise<boolean>,
  gapMs = 1,
): Promise<void> {
  for (const deadline = now() + PATIENCE_MS; !(await probe()); await sleep(gapMs)) {
    if (now() > deadline) throw new Error(`Gave up waiting for ${what}`);
  }
}
