import { describeInput } from "@nagi/adapter-testkit";
import droid from "../src/index.js";

describeInput(droid, new URL("fixtures/screens", import.meta.url));
