import { describeAdapter, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import opencode from "../src/index.js";

describeAdapter(opencode, {
  file: ".config/opencode/plugins/nagi-agent-state.js",
  resume: ["opencode", "--session", "abc-123"],
  overrides: { XDG_CONFIG_HOME: "moved/opencode/plugins/nagi-agent-state.js" },
  userFiles: { ".config/opencode/plugins/mine.js": "export const Mine = async () => ({});\n" },
});

it("creates the plugins folder inside an existing config directory", async () => {
  const home = scratchHome({ ".config/opencode/": "" });
  expect(await opencode.install(home)).toMatchObject({ changed: true, warnings: [] });
});

it("warns when OPENCODE_PURE switches plugins off", async () => {
  const home = scratchHome({ ".config/opencode/": "" });
  home.env.OPENCODE_PURE = "1";
  expect((await opencode.install(home)).warnings).toEqual([
    expect.stringContaining("Unset OPENCODE_PURE"),
  ]);
});
