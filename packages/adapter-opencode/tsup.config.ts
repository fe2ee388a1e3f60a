import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  family: "src/family.ts",
  "create-plugin": "src/create-plugin.ts",
});
