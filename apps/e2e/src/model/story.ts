import type { Cue } from "./script.js";

/** Prompts that stand for a cue, so that the pictures in the docs show plain sentences. */
export const STORY = {
  orders: {
    prompt: "Store the orders",
    cue: { kind: "question", held: false, serial: 0, words: "The orders now have their table." },
  },
  search: { prompt: "Speed up the search", cue: { kind: "reply", held: true, serial: 0 } },
  login: {
    prompt: "Move the login to sessions",
    cue: { kind: "reply", held: false, serial: 0, words: "Login now uses sessions." },
  },
  feed: {
    prompt: "Fix the RSS feed",
    cue: { kind: "error", held: false, serial: 0, words: "Out of credit" },
  },
} satisfies Record<string, { prompt: string; cue: Cue }>;
