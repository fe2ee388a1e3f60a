import { describeInput } from "@nagi/adapter-testkit";
import mastracode from "../src/index.js";

describeInput(mastracode, new URL("fixtures/screens", import.meta.url));
