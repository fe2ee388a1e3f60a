export type InTurn = <Value>(task: () => Value | Promise<Value>) => Promise<Value>;

/** Makes a function that runs the tasks it is given one after another. */
export function takeTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}

/**
 * Makes a function that runs `job`, one run at a time. Each caller gets the result of a run that
 * starts after the call. All who call before it starts share it, and `gather` can delay that start.
 */
export function shareRuns<Value>(
  job: () => Promise<Value>,
  gather?: () => unknown,
): () => Promise<Value> {
  const inTurn = takeTurns();
  let next: Promise<Value> | undefined;
  return () => {
    next ??= inTurn(async () => {
      await gather?.();
      next = undefined;
      return job();
    });
    return next;
  };
}
