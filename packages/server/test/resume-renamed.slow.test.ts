import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ENGINES, HAS_TMUX, resumed, runningHost, startWithSession } from "./server-harness.js";

async function inProject(command, { engine, folder = "project" } = {}) {
  const host = await runningHost(engine);
  const cwd = host.directory(folder);
  const at = (path) => join(host.home, path);
  for (const file of ["project/strict.json", "outer.json"]) writeFileSync(at(file), "{}");
  const paneId = await startWithSession(host, command.replace("HOME", host.home), { cwd });
  const move = (from, to) => renameSync(at(from), at(to));
  return { host, paneId, at, move, saved: () => host.saved().workspaces[0].panes[0].session };
}

describe.each(ENGINES)("a project that is renamed under its agent (%s)", (engine) => {
  it("is resumed under its new name, time after time", async () => {
    const { host, paneId, at, move } = await inProject("drawn --settings strict.json", { engine });
    for (const [from, to] of [
      ["project", "second"],
      ["second", "third"],
    ]) {
      move(from, to);
      expect(await resumed(host, paneId)).toMatchObject({
        cwd: at(to),
        args: "--resume s1 --settings strict.json",
      });
      await host.becomes(paneId, { agent_status: "idle", resumable: true });
    }
  });
});

it("saves a rename while the pane is quiet, also if the old name is taken again", async () => {
  const { host, paneId, at, move, saved } = await inProject("drawn");
  move("project", "second");
  await expect.poll(() => saved().launch.cwd).toBe(at("second"));
  move("second", "third");
  mkdirSync(at("second"));
  await expect.poll(() => saved().launch.cwd).toBe(at("third"));
  await host.becomes(paneId, { cwd: at("third"), resumable: true });
});

it.each([
  ["project", "HOME/project/strict.json", "away/new", "away/new/strict.json"],
  ["project", "../outer.json", "away/new", "outer.json"],
  ["project/sub", "HOME/project/strict.json", "away/new/sub", "away/new/strict.json"],
])("from %s, --settings %s still names the same file", async (folder, value, cwd, file) => {
  const { host, paneId, at, move } = await inProject(`drawn --settings ${value}`, { folder });
  writeFileSync(join(host.directory("away"), "outer.json"), "{}");
  move("project", "away/new");
  expect(await resumed(host, paneId)).toMatchObject({
    cwd: at(cwd),
    args: `--resume s1 --settings ${at(file)}`,
  });
});

it("takes along an account that is kept in the project", async () => {
  const { host, paneId, at, move } = await inProject("PROFILE_DIR=HOME/project/.account drawn");
  move("project", "new");
  expect((await resumed(host, paneId)).profile).toBe(at("new/.account"));
});

it.runIf(HAS_TMUX)("follows a rename that no server saw, if the agent lives on", async () => {
  const { host, paneId, at, move } = await inProject("drawn", { engine: "tmux" });
  await host.server.stop({ keepPanes: true });
  move("project", "new");
  await host.start();
  expect((await resumed(host, paneId)).cwd).toBe(at("new"));
});

it("does not take the agent's own cd for a rename", async () => {
  const { host, paneId, at } = await inProject("drawn");
  await host.run(paneId, "cd ..; show moved");
  await host.becomes(paneId, { foreground_cwd: host.home });
  expect((await resumed(host, paneId)).cwd).toBe(at("project"));
});

it("resumes in a directory whose name ends in (deleted)", async () => {
  const { host, paneId, at } = await inProject("drawn", { folder: "project/old (deleted)" });
  expect((await resumed(host, paneId)).cwd).toBe(at("project/old (deleted)"));
});

it("says that a session is not resumable while its directory is gone", async () => {
  const { host, paneId, at } = await inProject("drawn");
  rmSync(at("project"), { recursive: true });
  await host.becomes(paneId, { resumable: false });
  expect(JSON.stringify(await host.call("agent.explain", { target: paneId }))).toContain(
    `its directory ${at("project")} cannot be found`,
  );
  mkdirSync(at("project"));
  await host.becomes(paneId, { resumable: true });
});

it.runIf(process.platform === "linux")("says so of a name that is not UTF-8", async () => {
  const host = await runningHost();
  const folder = Buffer.from(`${host.home}/caf\xe9`, "latin1");
  mkdirSync(folder);
  symlinkSync(folder, join(host.home, "link"));
  const paneId = await startWithSession(host, "cd ~/link; drawn");
  expect(await host.pane(paneId)).toMatchObject({ resumable: false });
});
