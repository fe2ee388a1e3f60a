/** Hands changes to subscribers. Each gets all the changes of one step before the next gets any. */
export class Feed<Change> {
  readonly #subscribers: ((change: Change) => void)[] = [];

  subscribe(subscriber: (change: Change) => void): void {
    this.#subscribers.push(subscriber);
  }

  publish(...changes: Change[]): void {
    for (const subscriber of this.#subscribers) for (const change of changes) subscriber(change);
  }
}
