import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(
  screen,
  folder,
  /^blocked-(?!free-text|choice-on-other|sidebar-question)|^hold/,
);

describeScreens(screen, folder, {
  "an answer": `
 ● It reads:
   {}
 ~/project
${rule}
❯
${rule}
 Interactive · / commands`,
  "typed text": `
${rule}
❯ why
  {}
${rule}
 Interactive`,
  "text in the coloured input": `
╻▄▄▄▄
┃ {}
╹▀▀▀▀
 Interactive`,
});
