/** One timer on the monotonic clock, which rings at the earliest time that it was set for. */
export class Alarm {
  readonly #ring: () => void;
  #at = Infinity;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** Makes it ring no later than `time`, on the clock of `performance.now()`. */
  setBy(time: number | undefined): void {
    if (time === undefined || time >= this.#at || this.#stopped) return;
    clearTimeout(this.#timer);
    this.#at = time;
    const delay = Math.max(0, Math.ceil(time - performance.now()));
    this.#timer = setTimeout(() => {
      this.#at = Infinity;
      this.#ring();
    }, delay);
  }

  /** It never rings again. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
