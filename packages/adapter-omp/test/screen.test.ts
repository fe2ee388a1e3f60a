import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(screen, folder, /^blocked-(?!other)|^hold/);

describeScreens(screen, folder, {
  "an answer": `
 {}
 π > ⬢ mock-1
╰─`,
  "typed text": `
 π > ⬢ mock-1
╰─ why
   {}`,
});
