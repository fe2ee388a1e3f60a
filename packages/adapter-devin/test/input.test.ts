import { describeInput } from "@nagi/adapter-testkit";
import devin from "../src/index.js";

// That screen shows options, but not the call that they are for.
describeInput(devin, new URL("fixtures/screens", import.meta.url), /permission-wrapped/);
