import type { NagiEvent } from "@nagi/protocol";

type Listener = (event: NagiEvent) => void;

/** Hands events to subscribers and waiters. One that follows a pane costs the others nothing. */
export class EventHub {
  readonly #listeners = new Map<string | undefined, Set<Listener>>();

  /** Without a pane id, the listener gets every event. @returns A function that ends it. */
  listen(paneId: string | undefined, listener: Listener): () => void {
    const listeners = this.#listeners.get(paneId) ?? new Set();
    this.#listeners.set(paneId, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(paneId);
    };
  }

  /** Whether anybody would get an event about this pane. */
  heard(paneId: string): boolean {
    return this.#listeners.has(undefined) || this.#listeners.has(paneId);
  }

  /** `build` is called only if somebody listens. */
  emit(paneId: string | undefined, build: () => NagiEvent): void {
    const general = this.#listeners.get(undefined);
    const particular = paneId === undefined ? undefined : this.#listeners.get(paneId);
    if (!general && !particular) return;
    const event = build();
    for (const listener of [...(particular ?? []), ...(general ?? [])]) listener(event);
  }
}
