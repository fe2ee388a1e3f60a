import { writeFile } from "node:fs/promises";
import { library } from "../../tooling/library.js";
import { bundledLicenses } from "../../tooling/licenses.js";

export default {
  ...library({ index: "src/index.ts", config: "src/config/index.ts", history: "src/history.ts" }),
  // The embedded engine's program holds its terminal emulator.
  onSuccess: () => writeFile("dist/THIRD-PARTY-LICENSES.txt", bundledLicenses()),
};
