import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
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
