import { scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { builtInAdapters } from "../src/registry.js";

it.each([
  ["claude", ".claude/settings.json"],
  ["copilot", ".copilot/settings.json"],
  ["kimi", ".kimi-code/config.toml"],
])("%s keeps a command that the user added to Nagi's entry", async (id, file) => {
  const adapter = builtInAdapters.find((each) => each.id === id);
  const home = scratchHome();
  await adapter.install({ ...home, createDir: true });
  home.write({ [file]: home.read(file).replace("cat >/dev/null", "$&; notify-send hello") });
  const before = home.snapshot();
  for (const method of ["install", "uninstall"]) {
    await expect(adapter[method](home)).rejects.toMatchObject({
      file: home.path(file),
      message: expect.stringContaining("notify-send hello"),
    });
  }
  expect(home.snapshot()).toEqual(before);
});
