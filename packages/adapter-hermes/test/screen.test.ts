import { describeModalScreens, describeScreens } from "@nagi/adapter-testkit";
import { screen } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(screen, folder, /approval|question/);

describeScreens(screen, folder);
