import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);
const rule = "─".repeat(78);

describeModalScreens(screen, folder, /^blocked-(?!question-on-custom)|^hold/);

describeScreens(screen, folder, {
  "an answer": `
● It reads:
  {}
╭${rule}╮
│ ● ▋Ask anything
╰${rule}╯
  ~/project`,
  "typed text": `
╭${rule}╮
│ ● why
│   {}
╰${rule}╯
  ~/project`,
});
