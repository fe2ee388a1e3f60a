/** Lets everything that does not wait for a timer or the system run to its end. */
export const settled = () => new Promise(setImmediate);

/** A clock that moves only when a test moves it. */
export function manualClock() {
  const timers = new Set();
  let now = 0;
  // In the past, so that every file that a test writes is new by this clock.
  let wallOffset = Date.UTC(2001, 0);
  return {
    now: () => now,
    wall: () => now + wallOffset,
    after(ms, action) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    /** Rings each timer that falls due, in order, and lets it finish before the next. */
    async advance(ms) {
      const end = now + ms;
      for (;;) {
        await settled();
        const [due] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        now = Math.max(now, due?.at ?? end);
        if (!due) return;
        timers.delete(due);
        due.action();
      }
    },
    setWallBy(ms) {
      wallOffset += ms;
    },
  };
}
