import { type Change, defineAdapter, ownedFile, yamlListItem } from "@nagi/core";
import manifest from "../package.json";
import { activeProfileHasPlugin, notDisabled, PLUGIN_NAME } from "./checks.js";
import { input } from "./input.js";
import hooks from "./plugin/__init__.py?raw";
import pluginManifest from "./plugin/plugin.yaml?raw";
import reporter from "./plugin/reporter.py?raw";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const FOLDER = `plugins/${PLUGIN_NAME}`;

const pluginFolder: Change = {
  install(): void {},
  uninstall: (plan) => plan.removeFolder(FOLDER, ["__pycache__"]),
};

// The reporter's exit handler waits for delivery.
const PROBE = `
import runpy, sys, types
_, path, session_id = sys.argv
hooks = {}
runpy.run_path(path)["register"](types.SimpleNamespace(register_hook=hooks.__setitem__))
hooks["on_session_start"](session_id=session_id, platform="cli")
`;

/** Hermes Agent reports its state and conversation from a Python plugin. */
export const hermes = defineAdapter({
  id: "hermes",
  displayName: "Hermes Agent",
  aliases: ["hermes-agent"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["hermes"],
    headless: [
      "-q",
      "--query",
      "gateway",
      "serve",
      "dashboard",
      "acp",
      "webapp",
      "setup",
      "update",
    ],
    names: ["hermes-agent"],
    // Newer installs from source run `python3 -I -c TEXT ARGS`.
    inlineScripts: ["hermes_bootstrap"],
    childMarkers: ["NAGI_HERMES_OWNER"],
  },
  configDir: { default: "~/.hermes", overrides: { HERMES_HOME: "{}" } },
  changes: [
    ownedFile({
      path: `${FOLDER}/__init__.py`,
      label: "plugin",
      comment: "#",
      // One file, so that it loads whether or not Hermes imports it as a package.
      source: () => hooks.replace("from .reporter import Reporter, find_address\n", () => reporter),
    }),
    ownedFile({
      path: `${FOLDER}/plugin.yaml`,
      label: "plugin manifest",
      comment: "#",
      source: ({ version }) => `${pluginManifest}version: "${version}"\n`,
    }),
    pluginFolder,
    yamlListItem({
      file: "config.yaml",
      label: "config",
      key: ["plugins", "enabled"],
      item: PLUGIN_NAME,
    }),
  ],
  afterInstall: "Restart Hermes so that the plugin loads.",
  screen,
  input,

  resumeCommand: (conversation) => ["hermes", "--resume", conversation],
  restore,

  checks: [notDisabled, activeProfileHasPlugin],
  limits: [
    "This integration is tested against Hermes's documented hooks, not against Hermes itself.",
    'After a provider failure, or Ctrl+C in the classic interface, some releases fire no hook and the pane stays working until the next turn ends. `state_from = "screen"` under [agents.hermes] in Nagi\'s config.toml avoids that.',
    "Where Hermes runs its sessions in a shared gateway, the plugin is silent: the screen is read, and no session is stored.",
  ],
  probe: ({ path, sessionId }) => ({ argv: ["python3", "-I", "-c", PROBE, path, sessionId] }),
});

export default hermes;
