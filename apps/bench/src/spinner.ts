import { SCREENS } from "./stand-in.js";

export const SPINNER_MS = 100;

const ROWS = 40;
const COLUMNS = 120;
const GLYPHS = [..."·✢*✶✻✽✻✶*✢"];
const WORD = "Computing…";

const captured = SCREENS.working.replace(/^─+$/gm, "─".repeat(COLUMNS)).split("\n");
const rows = [...captured, ...captured].slice(-ROWS);
const spinnerRow = rows.findLastIndex((row) => row.includes(WORD));
/** Counted from the bottom, because a pane's border takes one of its rows under tmux. */
const TO_SPINNER = `\x1b[${ROWS};1H\x1b[${ROWS - 1 - spinnerRow}A`;

/** A capture of Claude Code at work, with its transcript repeated so that it fills a pane. */
export const WORKING_SCREEN = rows.join("\n");

/** A light moves over the word, the seconds count, and the title has a spinner of its own. */
function statusLine(frame: number): string {
  const [plain, light, grey] = ["215;119;87", "235;159;127", "153;153;153"].map(
    (colour) => `\x1b[38;2;${colour}m`,
  );
  const word = [...WORD].map((letter, n) => (n === frame % 13 ? light + letter + plain : letter));
  const seconds = Math.floor((frame * SPINNER_MS) / 1000);
  const details = `${grey}(${seconds}s · ↓ ${100 + 3 * frame} tokens · esc to interrupt)`;
  const line = `${plain}${GLYPHS[frame % GLYPHS.length]} ${word.join("")} ${details}\x1b[39m`;
  const title = `\x1b]0;${"⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"[frame % 10]} Claude Code\x07`;
  return `${title}\x1b[?2026h${TO_SPINNER}\x1b[2K${line}\x1b[${ROWS - 2};3H\x1b[?2026l`;
}

/** Two ways to turn the spinner of `WORKING_SCREEN`, each as the output of its frames. */
export const SPINNERS = {
  "one cell": GLYPHS.map((glyph) => TO_SPINNER + glyph),
  "status line": Array.from({ length: 200 }, (_, frame) => statusLine(frame)),
};
