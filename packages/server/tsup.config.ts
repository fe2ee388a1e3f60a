import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", config: "src/config/index.ts" });
