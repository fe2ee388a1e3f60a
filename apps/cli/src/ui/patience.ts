/** For requests that wait for processes to start or end, or for a server's panes to come back. */
export const PATIENT = { timeoutMs: 30_000 };
