import { describeAdapter, describeInput, describeScreens } from "@nagi/adapter-testkit";
import adapter from "../src/index.js";
import { screen } from "../src/screen.js";

describeAdapter(adapter, {
  file: ".acme/hooks/nagi-agent-state.sh",
  resume: ["acme", "--resume", "abc-123"],
  overrides: { ACME_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".acme/settings.json": '{\n  "theme": "dark"\n}\n' },
});

// Each screen must give the state in its name. Save real ones with `nagi pane capture`.
describeScreens(screen, new URL("screens", import.meta.url));

// What Nagi reads from them is in readings.snap. `npx vitest -u` rewrites it, for you to check.
describeInput(adapter, new URL("screens", import.meta.url));
