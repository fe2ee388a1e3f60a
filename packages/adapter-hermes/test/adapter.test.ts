import { existsSync, readFileSync } from "node:fs";
import { describeAdapter, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import hermes from "../src/index.js";

const CONFIG = ".hermes/config.yaml";
const FOLDER = ".hermes/plugins/nagi-agent-state";

describeAdapter(hermes, {
  file: `${FOLDER}/__init__.py`,
  resume: ["hermes", "--resume", "abc-123"],
  overrides: { HERMES_HOME: "moved/plugins/nagi-agent-state/__init__.py" },
  userFiles: { [CONFIG]: "# mine\nplugins:\n  enabled:\n    - team-notes\n" },
});

it.each([
  ["flow-list", '"team-notes"]', '"team-notes", nagi-agent-state]'],
  ["null-enabled", "# - disk-cleanup\n", "# - disk-cleanup\n        - nagi-agent-state\n"],
  ["anchored-list", "  - team-notes\n", "  - team-notes\n  - nagi-agent-state\n"],
])("enables the plugin in a config with a %s, and undoes it", async (name, before, after) => {
  const config = readFileSync(
    new URL(`fixtures/configs/${name}/config.yaml`, import.meta.url),
    "utf8",
  );
  const home = scratchHome({ [CONFIG]: config });
  await hermes.install(home);
  expect(home.read(CONFIG)).toBe(config.replace(before, after));
  await hermes.uninstall(home);
  expect(home.snapshot()).toEqual({ [CONFIG]: config });
});

it("names the plugin in its manifest, and says to restart Hermes", async () => {
  const home = scratchHome({ ".hermes/": "" });
  expect((await hermes.install(home)).notes).toEqual([expect.stringContaining("Restart Hermes")]);
  expect(home.read(`${FOLDER}/plugin.yaml`)).toContain("\nname: nagi-agent-state\n");
});

it.each([
  ["removes the folder with Python's cache", "__pycache__/__init__.cpython-311.pyc", false],
  ["keeps the folder for a file of the user's", "notes.txt", true],
])("%s", async (_, file, kept) => {
  const home = scratchHome({ [`${FOLDER}/${file}`]: "" });
  await hermes.install(home);
  await hermes.uninstall(home);
  expect(existsSync(home.path(FOLDER))).toBe(kept);
});

it("warns when plugins.disabled names it, and leaves that list alone", async () => {
  const home = scratchHome({ [CONFIG]: "plugins:\n  disabled: [nagi-agent-state]\n" });
  const warnings = [expect.stringContaining("plugins.disabled")];
  expect(await hermes.install(home)).toMatchObject({ warnings });
  expect(await hermes.status(home)).toMatchObject({ warnings });
  expect(home.read(CONFIG)).toContain("disabled: [nagi-agent-state]");
});

it("warns of a default profile until it is installed there", async () => {
  const home = scratchHome({ ".hermes/active_profile": "work\n", ".hermes/profiles/work/": "" });
  const HERMES_HOME = home.path(".hermes/profiles/work");
  expect((await hermes.install(home)).warnings).toEqual([expect.stringContaining(HERMES_HOME)]);
  await hermes.install({ ...home, env: { HERMES_HOME } });
  expect((await hermes.status(home)).warnings).toEqual([]);
});
