import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { beforeProse, keptFlags } from "../src/agents/kept-flags.js";
import { readConfig } from "../src/config/index.js";
import { scratchDirectory } from "./engine-harness.js";

function read(content) {
  const file = join(scratchDirectory(), "config.toml");
  if (content !== undefined) writeFileSync(file, content);
  return readConfig(file);
}

it("gives the defaults without a file", async () => {
  expect((await read()).config).toMatchObject({
    server: { engine: "auto" },
    session: { resume_agents_on_restore: true },
  });
});

it("reads a file with a BOM and CRLF", async () => {
  const { config, warnings } = await read('\ufeff[agents.x]\r\nstate_from = "screen"\r\n');
  expect([config.agents, warnings]).toEqual([{ x: { state_from: "screen" } }, []]);
});

it.each([
  ["[server]\nengine = tmux\n", /config\.toml \(line 2\)/],
  [
    '# engine\n[server]\n\nengine = "x"\n',
    /line 4\): server\.engine must be one of "auto", .*not "x"/,
  ],
  ['session.resume_agents_on_restore = "no"', /line 1\).*must be true or false/],
  ['[agents.a]\nstate_from = "screen"\n[agents.b]\nstate_from = 1', /line 4\): agents\.b\./],
  ["\nserver = 1", /line 2\): server must be a table/],
  [Buffer.from("\ufeff[server]", "utf16le"), /cannot be read.*utf-8/],
  ["#".repeat(300_000), /over 256 KiB/],
])("names the fault and its line (%#)", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it("warns of a mistyped key, with its line", async () => {
  const { warnings } = await read("[session]\nresume_agent_on_restore = false\n");
  expect(warnings).toEqual([
    expect.stringMatching(/line 2.*resume_agent_on_restore is not a setting/),
  ]);
});

it.each([
  [
    ["--model", "m", "fix it", "--api-key", "k", "--fast"],
    ["--model", "m", "--fast"],
  ],
  [["--model=m", "--fast=no", "constructor"], ["--model=m"]],
  [["--model", "--fast"], ["--fast"]],
  [["--", "--fast"], []],
])("keeps only the safe flags of %j", (args, kept) => {
  expect(keptFlags(args, { "--model": "value", "--fast": "switch" })).toEqual(kept);
});

it.each([
  ["--model m never use --fast here", "--model m"],
  ["--model=m try --fast", "--model=m"],
  ["--fast try --model m", "--fast"],
  ["--dir d --model m --fast", "--model m --fast"],
])("takes no flag from a prompt that ps has split: %s", (line, kept) => {
  const keep = { "--model": "value", "--fast": "switch" };
  expect(keptFlags(beforeProse(line.split(" "), keep), keep).join(" ")).toBe(kept);
});
