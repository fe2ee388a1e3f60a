import { describeInput } from "@nagi/adapter-testkit";
import qodercli from "../src/index.js";

describeInput(qodercli, new URL("fixtures/screens", import.meta.url));
