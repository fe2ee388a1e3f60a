import { library } from "../../tooling/library.js";

export default library({ index: "src/index.ts", client: "src/client.ts" });
