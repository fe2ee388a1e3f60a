/** Runs one job at a time. All who ask while it runs share the next run. */
export class Batch<Value> {
  readonly #job: () => Promise<Value>;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<Value> | undefined;

  /** `job` must not reject. */
  constructor(job: () => Promise<Value>) {
    this.#job = job;
  }

  /** Resolves with the result of a run that starts after this call. */
  run(): Promise<Value> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.#job();
    });
    this.#running = this.#next;
    return this.#next;
  }
}
