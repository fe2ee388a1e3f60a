import { describe } from "vitest";
import { CAN_PLAY_MACOS } from "./like-macos.js";

describe.runIf(CAN_PLAY_MACOS)("with ps for /proc, and bash as sh", async () => {
  await import("./engine-contract.slow.test.js");
});
