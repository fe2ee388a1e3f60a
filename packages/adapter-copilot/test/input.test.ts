import { describeInput } from "@nagi/adapter-testkit";
import copilot from "../src/index.js";

describeInput(copilot, new URL("fixtures/screens", import.meta.url));
