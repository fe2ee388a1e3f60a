import {
  describeAdapter,
  describeInput,
  describeModalScreens,
  describeScreens,
} from "@nagi/adapter-testkit";
import cline from "../src/index.js";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);
const rule = "─".repeat(80);
const footer = ` mock (10) $0.00      ○ Plan ● Act (Tab)
 shop
 Auto-approve all disabled (Shift+Tab)`;

describeAdapter(cline);
describeInput(cline, folder, /promotion/);
describeModalScreens(screen, folder, /^blocked|^hold-(?!long-answer)/);

describeScreens(screen, folder, {
  "an answer": `
 * It reads:
   {}
${rule}
❯ Ask anything...
${rule}
${footer}`,
  "typed text": `
${rule}
❯ why
  {}
${rule}
${footer}`,
});
