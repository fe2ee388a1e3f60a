import { describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
 {}
 π > ⬢ mock-1
╰─`,
  "typed text": `
 π > ⬢ mock-1
╰─ why
   {}`,
});
