import { describeInput } from "@nagi/adapter-testkit";
import opencode from "../src/index.js";

describeInput(opencode, new URL("fixtures/screens", import.meta.url));
