/** What `ping` answers as `protocol`. */
export const PROTOCOL_VERSION = 16;

/** The longest request line, without its newline. */
export const MAX_REQUEST_BYTES = 1024 * 1024;

/** How long a request may take to arrive, and how long a client waits for an answer by default. */
export const REQUEST_TIMEOUT_MS = 5000;

/** The most entries that a report's `ancestors` may have. */
export const MAX_ANCESTORS = 64;

/** The longest wait that a timer can hold, about 24 days. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** The largest `seq`: it is an unsigned 64-bit integer. */
export const MAX_SEQ = 2n ** 64n - 1n;

/** The states that can be reported. */
export const AGENT_STATES = ["idle", "working", "blocked", "unknown"] as const;

/** The states that a pane can show: those that can be reported, and `done` (idle, not yet seen). */
export const AGENT_STATUSES = ["idle", "working", "blocked", "done", "unknown"] as const;

/** A host's name is a word of ssh's command line, and the start of `NAME/TARGET`. */
export const HOST_NAME: RegExp = /^(?!constructor$|prototype$)[A-Za-z\d][\w.@-]{0,63}$/;
export const HOST_NAME_RULE =
  'up to 64 letters, digits, "_", ".", "@" and "-", starting with a letter or digit';

export const READ_SOURCES = ["visible", "recent", "recent_unwrapped", "detection"] as const;

export const SPLIT_DIRECTIONS = ["right", "down"] as const;

export type AgentStatus = (typeof AGENT_STATUSES)[number];
export type ReadSource = (typeof READ_SOURCES)[number];
export type SplitDirection = (typeof SPLIT_DIRECTIONS)[number];

/** Tells a command that a key runs which terminal the key was pressed in: its `origin.view`. */
export const VIEW_VARIABLE = "NAGI_VIEW";

/** Tells a screen that a key opens which pane it covers. */
export const VIEW_PANE_VARIABLE = "NAGI_VIEW_PANE";
