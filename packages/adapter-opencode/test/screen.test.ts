import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(screen, folder, /^blocked-(?!own-answer|choice-typing)|menu|palette/);

describeScreens(screen, folder, {
  "an answer": `
     {}
  ┃
  ┃  Build · Mock
  ╹▀▀▀▀
   ctrl+p commands`,
  "typed text": `
  ┃  {}
  ┃  Build · Mock
  ╹▀▀▀▀
   ctrl+p commands`,
  "text in a transparent theme": `
  ┃  {}
  ┃  Build · Mock
   ~/project   ctrl+p commands`,
});
