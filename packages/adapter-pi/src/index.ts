import {
  type Check,
  defineAdapter,
  type Fault,
  moduleProbe,
  ownedFile,
  readJson,
  valueAt,
} from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import source from "./plugin.ts?bundle";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const EXTENSION = "extensions/nagi-agent-state.ts";

const notExcluded: Check = {
  name: "enabled",
  passed: "settings.json does not switch the extension off.",
  run(plan): Fault | undefined {
    const entries = valueAt(readJson(plan, "settings.json"), ["extensions"]);
    const exclusion = [entries]
      .flat()
      .find((entry) => /^[-!](.*\/)?nagi-agent-state\.ts$/.test(String(entry)));
    if (!exclusion) return undefined;
    return {
      problem: `${plan.resolve("settings.json")} switches the extension off.`,
      fix: `Remove "${exclusion}" from "extensions", or switch it on in \`pi config\`.`,
    };
  },
};

/** Pi reports its state and conversation from an extension. */
export const pi = defineAdapter({
  id: "pi",
  displayName: "Pi",
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["pi"],
    headless: ["-p", "--print", "--export", "install", "update", "config", "auth", "mcp"],
    scriptPaths: ["@earendil-works/pi-coding-agent/", "@mariozechner/pi-coding-agent/"],
    childMarkers: ["PI_CODING_AGENT"],
    switchSources: ["new", "resume", "fork"],
  },
  configDir: {
    default: "~/.pi/agent",
    overrides: { PI_CODING_AGENT_DIR: "{}" },
    requires: "extensions",
  },
  changes: [ownedFile({ path: EXTENSION, label: "integration", comment: "//", source })],
  afterInstall: "Run /reload in Pi sessions that are already open.",
  screen,
  input,
  transcript,

  resumeCommand: (conversation) => ["pi", "--session", conversation],
  restore,

  checks: [notExcluded],
  limits: [
    "Blocked needs Pi 0.84.4 or newer. Before 0.78.1 the extension is silent, and the screen is read.",
    "Pi's own pickers, such as /model, fire no event and show as idle.",
  ],
  probe: moduleProbe(`
    const on = {};
    plugin.default({ on: (name, handler) => (on[name] = handler) });
    const sessionManager = { getSessionId: () => sessionId, getSessionFile: () => "/sample.jsonl" };
    on.session_start({ reason: "new" }, { mode: "tui", isIdle: () => true, sessionManager });
    await on.session_shutdown({ reason: "quit" });`),
});

export default pi;
