import { basename, dirname } from "node:path";
import { transcript } from "@nagi/adapter-pi/transcript";
import {
  type Check,
  defineAdapter,
  type Fault,
  moduleProbe,
  ownedFile,
  readYaml,
  valueAt,
} from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import source from "./plugin.ts?bundle";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const NAME = "nagi-omp-agent-state";

const notDisabled: Check = {
  name: "enabled",
  passed: "config.yml does not switch the extension off.",
  run(plan): Fault | undefined {
    const disabled = valueAt(readYaml(plan, "config.yml"), ["disabledExtensions"]);
    if (![disabled].flat().includes(`extension-module:${NAME}`)) return undefined;
    return {
      problem: `${plan.resolve("config.yml")} switches the extension off.`,
      fix: `Remove extension-module:${NAME} from disabledExtensions.`,
    };
  },
};

const sameProfile: Check = {
  name: "profile",
  passed: "No other profile is selected.",
  run(_, { env, dir }): Fault | undefined {
    const profile = env.OMP_PROFILE ?? env.PI_PROFILE;
    if (!profile || profile === "default" || basename(dirname(dir)) === profile) return undefined;
    const profileDir = `~/${env.PI_CONFIG_DIR || ".omp"}/profiles/${profile}/agent`;
    return {
      problem: `OMP is set to the profile "${profile}", which does not load extensions from ${dir}.`,
      fix: `Install again with PI_CODING_AGENT_DIR set to ${profileDir}.`,
    };
  },
};

/** OMP (oh-my-pi) reports its state and conversation from an extension. */
export const omp = defineAdapter({
  id: "omp",
  displayName: "OMP",
  aliases: ["oh-my-pi"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["omp"],
    headless: ["-p", "--print", "acp"],
    // After /restart it runs as `bun .../dist/cli.js`.
    scriptPaths: ["@oh-my-pi/pi-coding-agent/"],
    childMarkers: ["OMPCODE"],
    switchSources: ["startup", "new", "resume", "fork"],
  },
  configDir: {
    default: "~/.omp/agent",
    overrides: { PI_CODING_AGENT_DIR: "{}", PI_CONFIG_DIR: "~/{}/agent" },
    requires: "extensions",
  },
  changes: [
    ownedFile({ path: `extensions/${NAME}.ts`, label: "integration", comment: "//", source }),
  ],
  afterInstall: "Run /restart in OMP sessions that are already open.",
  screen,
  input,
  transcript: { ...transcript, titles: [{ field: "title", firstRow: true }] },

  resumeCommand: (conversation) => ["omp", `--resume=${conversation}`],
  restore,

  checks: [notDisabled, sameProfile],
  limits: [
    "A dialog opened by another extension fires no event, so it does not show as blocked.",
    "A manual /compact shows as idle.",
  ],
  probe: moduleProbe(`
    const on = {};
    plugin.default({ zod: {}, on: (name, handler) => (on[name] = handler) });
    const sessionManager = { getSessionId: () => sessionId, getSessionFile: () => "/sample.jsonl" };
    on.session_start({}, { mode: "tui", isIdle: () => true, sessionManager });
    await on.session_shutdown({});`),
});

export default omp;
