import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);
const [rule, top, bottom] = ["─", "▄", "▀"].map((cell) => cell.repeat(80));

describeModalScreens(screen, folder, /^blocked|^hold|^working-shell-focused/);

describeScreens(screen, folder, {
  "an answer": `
✦ It reads:
  {}
${rule}
 Shift+Tab to accept edits
${top}
 >   Type your message or @path/to/file
${bottom}
 ~/project`,
  "an answer in the minimal view": `
✦ It reads:
  {}
 >   Type your message or @path/to/file`,
  "typed text": `
${rule}
 Shift+Tab to accept edits
 > why
   {}`,
});
