import { describeInput } from "@nagi/adapter-testkit";
import hermes from "../src/index.js";

// That screen shows the icon that asks, but no dialog.
describeInput(hermes, new URL("fixtures/screens", import.meta.url), /icon-alone/);
