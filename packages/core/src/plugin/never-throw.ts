/**
 * Wraps a synchronous event handler, so that a payload it did not expect cannot fail the
 * agent's turn. The result is dropped too, because agents read a handler's result as a decision.
 */
export function neverThrow<Args extends unknown[]>(
  handler: (...args: Args) => void,
): (...args: Args) => void {
  return (...args) => {
    try {
      handler(...args);
    } catch {
      // There is nowhere to say it: anything printed would land on the agent's screen.
    }
  };
}
