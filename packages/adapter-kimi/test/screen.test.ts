import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(screen, folder, /^blocked-(?!own-answer|feedback$)|^hold-.*(?:menu|viewer)/);

describeScreens(screen, folder, {
  "an answer": `
 ● It reads:
   {}
 ╭────╮
 │ >  │
 ╰────╯
 context: 1%`,
  "typed text": `
 ● Done.
 ╭────╮
 │ > why
 │   {}
 ╰────╯
 context: 1%`,
});
