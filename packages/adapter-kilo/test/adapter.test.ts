import { describeAdapter, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import kilo from "../src/index.js";

describeAdapter(kilo, {
  file: ".config/kilo/plugin/nagi-agent-state.js",
  resume: ["kilo", "--session", "abc-123"],
  overrides: { XDG_CONFIG_HOME: "moved/kilo/plugin/nagi-agent-state.js" },
  userFiles: { ".config/kilo/plugin/mine.js": "export const Mine = async () => ({});\n" },
});

it("creates the plugin folder inside an existing config directory", async () => {
  const home = scratchHome({ ".config/kilo/": "" });
  expect(await kilo.install(home)).toMatchObject({ changed: true, warnings: [] });
});

it("warns when KILO_PURE switches plugins off", async () => {
  const home = scratchHome({ ".config/kilo/": "" });
  home.env.KILO_PURE = "1";
  expect((await kilo.install(home)).warnings).toEqual([expect.stringContaining("Unset KILO_PURE")]);
});
