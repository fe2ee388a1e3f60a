import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
● It reads:
  {}
✻ Baked for 2s
${rule}
❯
${rule}
  ? for shortcuts`,
  "an answer with no closing line": `
● It reads:
  {}
${rule}
❯
${rule}
  my status`,
  "typed text": `
✻ Baked for 2s
${rule}
❯ why
  {}
${rule}
  ⏸ manual mode on`,
});
