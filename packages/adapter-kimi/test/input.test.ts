import { describeInput } from "@nagi/adapter-testkit";
import kimi from "../src/index.js";

describeInput(kimi, new URL("fixtures/screens", import.meta.url));
