/** The time, and timers. Parts are handed one, so that a test can move it at will. */
export interface Clock {
  /** Milliseconds on a clock that is never set. Deadlines count by it. */
  now(): number;
  /** Milliseconds since 1970, which jump when the machine's clock is set. */
  wall(): number;
  /** @returns A function that cancels the timer. */
  after(ms: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  wall: () => Date.now(),
  after(ms: number, action: () => void): () => void {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(Math.max(0, ms), resolve));
}

/** Repeats an action until the function that it returns is called. */
export function every(clock: Clock, ms: number, action: () => void): () => void {
  let cancel = clock.after(ms, function repeat(): void {
    cancel = clock.after(ms, repeat);
    action();
  });
  return () => cancel();
}

/** One timer, which rings at the earliest time that it was set for. */
export class Alarm {
  #at = Infinity;
  #cancel: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  /** Makes it ring no later than `time`. */
  setBy(time = Infinity): void {
    if (time >= this.#at) return;
    this.#cancel?.();
    this.#at = time;
    this.#cancel = this.clock.after(Math.max(0, Math.ceil(time - this.clock.now())), () => {
      this.#at = Infinity;
      this.ring();
    });
  }

  /** It never rings again. */
  stop(): void {
    this.#at = -Infinity;
    this.#cancel?.();
  }
}
