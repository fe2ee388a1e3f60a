import { describeAdapter, describeScreens } from "@nagi/adapter-testkit";
import adapter from "../src/index.js";
import { screen } from "../src/screen.js";

describeAdapter(adapter, {
  file: ".qwen/hooks/nagi-agent-state.sh",
  resume: ["qwen", "--resume", "abc-123"],
  overrides: { QWEN_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".qwen/settings.json": '{\n  // Mine.\n  "ui": { "theme": "Dracula" }\n}\n' },
});

const rule = "─".repeat(80);
describeScreens(screen, new URL("screens", import.meta.url), {
  "an answer": `  ◆ It reads:\n    {}\n${rule}\n> \n${rule}\n  ➜ shop`,
  "typed text": `${rule}\n> why\n  {}\n${rule}\n  ➜ shop`,
});
