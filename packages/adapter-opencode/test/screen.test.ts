import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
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
