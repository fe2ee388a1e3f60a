import { describeInput } from "@nagi/adapter-testkit";
import codex from "../src/index.js";

describeInput(codex, new URL("fixtures/screens", import.meta.url));
