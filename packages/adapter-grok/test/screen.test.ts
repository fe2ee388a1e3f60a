import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);
const edge = "─".repeat(74);

describeModalScreens(screen, folder, /^blocked|^hold-(?!slash-menu|model|connecting)/);

describeScreens(screen, folder, {
  "an answer": `
     It reads:
     {}
  ╭${edge}╮
  │ ❯ │
  ╰${edge}╯
  Shift+Tab:mode  │  Ctrl+x:shortcuts`,
  "typed text": `
  ╭${edge}╮
  │ ❯ why
  │   {}
  ╰${edge}╯
  Enter:send  │  Shift+Tab:mode`,
});
