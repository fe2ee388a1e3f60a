import { describeInput } from "@nagi/adapter-testkit";
import cursor from "../src/index.js";

describeInput(cursor, new URL("fixtures/screens", import.meta.url));
