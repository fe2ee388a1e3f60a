import { describeInput } from "@nagi/adapter-testkit";
import claude from "../src/index.js";

describeInput(
  claude,
  new URL("fixtures/screens", import.meta.url),
  /agents-view|viewer|command-list/,
);
