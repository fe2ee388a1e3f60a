import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", plugin: "src/plugin/index.ts" });
