import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", "create-plugin": "src/create-plugin.ts" });
