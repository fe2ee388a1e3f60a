import { chmodSync, mkdirSync } from "node:fs";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";

it.each([
  ["sessionDir", "XDG_CONFIG_HOME"],
  ["stateDir", "XDG_STATE_HOME"],
])("names a read-only %s, and leaves the running server alone", async (name, variable) => {
  const box = sandbox();
  const folder = box.paths[name];
  const whileReadOnly = async (command) => {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o555);
    const { code, stderr } = await box.run(command).finally(() => chmodSync(folder, 0o700));
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${folder}, the folder for`)]);
    expect(stderr).toContain(variable);
  };
  await whileReadOnly("server start");
  await box.run("server start");
  await whileReadOnly("server restart");
  expect((await box.run("server start")).stdout).toContain("already running");
});

it("starts with a warning when the log cannot be written", async () => {
  const box = sandbox();
  // Unlike a mode, this also stops root.
  mkdirSync(box.paths.logFile, { recursive: true });
  const { code, stderr } = await box.run("server start");
  expect([code, stderr]).toEqual([
    0,
    expect.stringContaining(`Make ${box.paths.logFile} writable`),
  ]);
});
