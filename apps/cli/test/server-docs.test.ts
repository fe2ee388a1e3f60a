import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";

const page = (name) => readFileSync(new URL(`../../../docs/${name}.md`, import.meta.url), "utf8");
const example = (name, language) => page(name).split(`\`\`\`${language}\n`)[1].split("```")[0];

it("starts with the documented config.toml and session.json", async () => {
  const box = sandbox();
  const config = example("configuration", "toml").replace('"tmux"', '"embedded"');
  box.write(".config/nagi/config.toml", config.replace(/shell = .*/, 'shell = "no-such-shell"'));
  box.write(".config/nagi/session.json", example("restore", "json"));
  await box.start();
  expect(await box.pane("review")).toMatchObject({
    pane_id: "w1:p1",
    agent_session: { agent: "claude", kind: "id" },
  });
  expect((await box.client.request("server.info", {})).server.warnings).toEqual([
    expect.stringContaining("panes get /bin/sh: no-such-shell"),
  ]);
});
