import { library } from "../../tooling/library.js";

export default library({
  index: "src/index.ts",
  extension: "src/extension.ts",
  transcript: "src/transcript.ts",
});
