import { describeInput } from "@nagi/adapter-testkit";
import adapter from "../src/index.js";

describeInput(adapter, new URL("fixtures/screens", import.meta.url), /reader/);
