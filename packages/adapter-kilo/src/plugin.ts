import { createPlugin } from "@nagi/adapter-opencode/create-plugin";

export const NagiAgentState = createPlugin("kilo");
