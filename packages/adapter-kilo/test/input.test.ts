import { describeInput } from "@nagi/adapter-testkit";
import kilo from "../src/index.js";

describeInput(kilo, new URL("fixtures/screens", import.meta.url));
