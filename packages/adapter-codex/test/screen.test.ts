import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
• It reads:
  {}
${rule}
› Ask Codex
${rule}
  model · ~/project`,
  "an answer above a bare composer": `
• It reads:
  {}
› Ask Codex
  model default`,
  "typed text": `
• Done.
${rule}
› why
  {}
${rule}
  model default`,
  "text in a bare composer": `
• Done.
› why
  {}
  model · ~/project`,
});
