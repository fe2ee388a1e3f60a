import { parseConfig } from "@nagi/server/config";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";
import { codeBlocks, example, page } from "./pages.js";

it("starts with the documented config.toml and session.json", async () => {
  const box = sandbox();
  const config = example("docs/configuration.md", "toml").replace('"auto"', '"embedded"');
  box.write(".config/nagi/config.toml", config.replace(/# shell = .*/, 'shell = "no-such-shell"'));
  box.write(".config/nagi/session.json", example("packages/server/README.md", "json"));
  await box.start();
  expect(await box.pane("review")).toMatchObject({
    pane_id: "w1:p1",
    agent_session: { agent: "claude", kind: "id" },
  });
  expect((await box.client.request("server.info", {})).server.warnings).toEqual([
    expect.stringContaining("panes get /bin/sh: no-such-shell"),
  ]);
});

it.each(["configuration", "ui"])("has the defaults that docs/%s.md shows", (name) => {
  expect(parseConfig(example(`docs/${name}.md`, "toml"), name)).toEqual(parseConfig("", name));
});

it.each(["configuration", "hosts", "state", "worktrees"])(
  "knows every setting in docs/%s.md",
  (name) => {
    const blocks = codeBlocks(page(`docs/${name}.md`)).filter((each) => each.language === "toml");
    const settings = blocks.map(({ code }) => code).join("");
    expect(settings).not.toBe("");
    expect(parseConfig(settings, name).warnings).toEqual([]);
  },
);
