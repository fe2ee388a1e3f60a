import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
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
