import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  host: "src/host.ts",
  plugin: "src/plugin/index.ts",
});
