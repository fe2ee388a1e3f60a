import { describeInput } from "@nagi/adapter-testkit";
import omp from "../src/index.js";

describeInput(omp, new URL("fixtures/screens", import.meta.url));
