import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
 {}
${rule}
${rule}
~/project`,
  "typed text": `
${rule}
why
  {}
${rule}
~/project`,
});
