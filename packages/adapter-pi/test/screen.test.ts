import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(screen, folder, /^blocked-(?!extension-(?:editor|input))|^hold/);

describeScreens(screen, folder, {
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
