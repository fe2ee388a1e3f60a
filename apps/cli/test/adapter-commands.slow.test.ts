import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { adapterSource, enlist, tarballOf, writePackage } from "./added-adapters.js";
import { sandbox } from "./harness.js";

const LIST = ".config/nagi/adapters.json";
const STORE = ".config/nagi/adapters";
const read = (box, file) => readFileSync(join(box.home, file), "utf8");
const added = async (box) =>
  JSON.parse((await box.run("adapter list --json")).stdout).filter((row) => row.package);

it("adds a directory, which then installs, passes doctor and uninstalls like a built-in", async () => {
  const box = sandbox();
  const directory = writePackage(box, "nagi-acme", adapterSource("acme"));
  box.program("node", `exec '${process.execPath}' "$@"`);
  box.program("acme", "echo 1.0.0");
  const settings = '{\n\t"theme": "dark"\n}\n';
  box.write(".acme/settings.json", settings);

  expect(await box.run("adapter add .", { cwd: directory })).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(read(box, LIST))).toEqual({
    version: 1,
    adapters: [{ id: "acme", package: "nagi-acme", path: directory }],
  });
  expect((await box.run("integration install acme --dry-run")).stdout).toContain("+++ ");
  expect((await box.run("integration install --recommended")).stdout).toContain("installed acme");
  expect((await box.run("integration status")).stdout).toContain("acme: current (v3)");
  expect(await box.run("integration doctor acme")).toMatchObject({ code: 0 });
  const screen = box.write("screen.txt", "crunching");
  const explained = await box.run(`agent explain --file ${screen} --agent acme`);
  expect(JSON.parse(explained.stdout).state).toBe("working");
  expect((await box.run("completion --list adapter")).stdout).toBe("acme\n");
  expect((await box.run("completion --list id")).stdout).toMatch(/\nacme\n$/);

  expect(await box.run("adapter remove acme")).toMatchObject({ code: 0, stderr: "" });
  expect(read(box, ".acme/settings.json")).toBe(settings);
  expect(existsSync(join(box.home, ".acme/hook.sh"))).toBe(false);
  expect(await added(box)).toEqual([]);
  expect(existsSync(join(directory, "index.js"))).toBe(true);
});

it("keeps one copy of a tarball through an update, failed updates and a removal", async () => {
  const box = sandbox();
  const add = async (version, extra) => {
    const manifest = { version, exports: undefined, main: "index.js" };
    const directory = writePackage(box, "nagi-acme", adapterSource("acme", extra), manifest);
    const outcome = await box.run(["adapter", "add", tarballOf(directory)]);
    rmSync(join(box.home, "packages"), { recursive: true });
    return outcome;
  };
  expect((await add("3.0.0")).stdout).toContain("Added acme");
  expect((await add("3.1.0")).stdout).toContain("Updated acme");
  expect(await add("3.2.0", "throw new Error('oops')")).toMatchObject({ code: 1 });
  const [{ path }] = await added(box);
  expect((await box.run(["adapter", "add", path])).stderr).toContain("a copy that Nagi keeps");
  expect(await added(box)).toMatchObject([{ state: "added", packageVersion: "3.1.0" }]);
  expect(readdirSync(join(box.home, STORE))).toHaveLength(1);
  await box.run("adapter remove nagi-acme");
  expect(readdirSync(join(box.home, STORE))).toEqual([]);
});

it("keeps an adapter whose integration cannot be uninstalled, unless told otherwise", async () => {
  const box = sandbox();
  await box.run(["adapter", "add", writePackage(box, "nagi-acme", adapterSource("acme"))]);
  await box.run("integration install acme --create-dir");
  box.write(".acme/settings.json", "{ broken");
  const refused = await box.run("adapter remove acme");
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/settings\.json.*\n.*--keep-integration/);
  expect(await box.run("adapter remove acme --keep-integration")).toMatchObject({ code: 0 });
  expect(existsSync(join(box.home, ".acme/hook.sh"))).toBe(true);
});

it("loses no adapter when several are added at once", async () => {
  const box = sandbox();
  const ids = ["one", "two", "three"];
  await Promise.all(
    ids.map((id) => box.run(["adapter", "add", writePackage(box, id, adapterSource(id))])),
  );
  expect((await added(box)).map(({ id }) => id).sort()).toEqual(ids.toSorted());
});

it("refuses another package's id, a built-in's name, and what is no package", async () => {
  const box = sandbox();
  await box.run(["adapter", "add", writePackage(box, "first", adapterSource("acme"))]);
  const before = read(box, LIST);
  for (const [source, cause] of [
    [writePackage(box, "second", adapterSource("acme")), '"acme" belongs to first'],
    [writePackage(box, "third", adapterSource("claude")), "the built-in claude adapter"],
    [box.home, "its package.json is missing"],
    [box.write("text.tgz", "hello"), "not a tarball"],
    ["gone.tgz", "no such directory or tarball"],
    ["./gone", "no such directory or tarball"],
  ]) {
    const outcome = await box.run(["adapter", "add", source]);
    expect(outcome).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(read(box, LIST)).toBe(before);
  expect((await box.run("adapter remove claude")).stderr).toContain("claude is built in");
});

it.each([
  ['{ "version": 2, "adapters": {} }', "from a newer Nagi"],
  ['{ "version": 1, "adapters": [', "not valid JSON"],
  ['{ "version": 1, "adapters": [{ "id": "a", "package": "a", "copy": ".." }] }', "plain name"],
])("works on, and leaves the file alone, when the list is %s", async (text, cause) => {
  const box = sandbox();
  box.write(LIST, text);
  const stderr = expect.stringContaining(cause);
  expect(await box.run("integration status")).toMatchObject({ code: 0, stderr });
  const directory = writePackage(box, "nagi-acme", adapterSource("acme"));
  expect(await box.run(["adapter", "add", directory])).toMatchObject({ code: 1, stderr });
  expect(read(box, LIST)).toBe(text);
});

it("creates a package with its kit, and overwrites nothing", async () => {
  const box = sandbox();
  expect(await box.run("adapter create my-bot")).toMatchObject({ code: 0, stderr: "" });
  expect(read(box, "nagi-adapter-my-bot/src/index.ts")).toContain('MY_BOT_HOME: "{}"');
  const { devDependencies } = JSON.parse(read(box, "nagi-adapter-my-bot/package.json"));
  for (const name of ["core", "protocol", "adapter-testkit"]) {
    const tarball = devDependencies[`@nagi/${name}`].replace("file:", "");
    expect(existsSync(join(box.home, "nagi-adapter-my-bot", tarball))).toBe(true);
  }
  for (const [id, cause] of [
    ["my-bot", "not empty"],
    ["claude-code", "built-in claude"],
    ["../Up", "cannot be an id"],
  ]) {
    expect((await box.run(["adapter", "create", id])).stderr).toContain(cause);
  }
});

it("reads an added agent's answers, and asks one that keeps no transcript only once", async () => {
  const box = sandbox();
  const reads = (result) => `adapter.readTurns = async () => {
    (await import("node:fs")).appendFileSync(process.env.HOME + "/reads-" + adapter.id, "x");
    return ${JSON.stringify(result)};
  };`;
  const results = { told: [{ answer: "hello", outcome: "answered" }], mute: undefined };
  for (const [id, result] of Object.entries(results)) {
    writePackage(box, id, adapterSource(id, reads(result)));
    box.program(id, "read _");
  }
  enlist(box, Object.keys(results));
  for (const agent of Object.keys(results)) {
    const { pane_id } = (await box.result(`agent start ${agent} -- ${agent}`)).agent;
    await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent });
    const sender = { pane_id, source: `nagi:${agent}`, agent };
    await box.client.request("pane.report_agent_session", { ...sender, agent_session_id: "s1" });
  }
  expect((await box.run("agent read told")).stdout).toBe("hello\n");
  expect((await box.run("agent read mute")).stderr).toContain("cannot read what The mute agent");
  const before = read(box, "reads-mute");
  await box.run("agent read mute");
  expect(read(box, "reads-mute")).toBe(before);
});
