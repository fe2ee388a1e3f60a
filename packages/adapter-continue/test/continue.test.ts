import { describeAdapter } from "@nagi/adapter-testkit";
import adapter from "../src/index.js";

describeAdapter(adapter);
