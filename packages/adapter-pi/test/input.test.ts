import { describeInput } from "@nagi/adapter-testkit";
import pi from "../src/index.js";

describeInput(pi, new URL("fixtures/screens", import.meta.url));
