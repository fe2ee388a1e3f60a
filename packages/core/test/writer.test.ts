import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runPlan } from "@nagi/core/host";
import { afterEach, beforeEach, describe, expect, test } from "vitest";

const CONFIG = { owned: false, label: "settings" };
const HOOK = { owned: true, label: "hook", executable: true };

let dir = "";
beforeEach(() => {
  dir = fs.mkdtempSync(join(tmpdir(), "nagi-writer-"));
});
afterEach(() => fs.rmSync(dir, { recursive: true }));

const at = (name) => join(dir, name);
const read = (name) => fs.readFileSync(at(name), "utf8");
const modeOf = (name) => fs.statSync(at(name)).mode & 0o777;
const tree = () => fs.readdirSync(dir, { recursive: true }).sort();

function install(plan) {
  plan.write("hooks/hook.sh", "script", HOOK);
  plan.write("config", `${plan.read("config") ?? ""}+`, CONFIG);
}

test("writes every file, lists them in order, and leaves nothing else", async () => {
  fs.writeFileSync(at("same"), "x");
  const result = await runPlan({ dir }, (plan) => {
    install(plan);
    plan.write("same", "x", CONFIG);
    plan.write("hooks/hook.sh", `${plan.read("hooks/hook.sh")} 2`, HOOK);
    plan.warn("careful");
    plan.warn("careful");
  });
  expect(result).toEqual({
    files: [
      { ...HOOK, path: at("hooks/hook.sh"), before: undefined, after: "script 2" },
      { ...CONFIG, path: at("config"), before: undefined, after: "+" },
      { ...CONFIG, path: at("same"), before: "x", after: "x" },
    ],
    warnings: ["careful"],
    notes: [],
  });
  expect(tree()).toEqual(["config", "hooks", "hooks/hook.sh", "same"]);
  expect(modeOf("hooks/hook.sh") & 0o100).toBe(0o100);
});

test("a dry run writes nothing", async () => {
  const { files } = await runPlan({ dir: at("new"), dryRun: true, createDir: true }, install);
  expect(files.map((file) => file.after)).toEqual(["script", "+"]);
  expect(tree()).toEqual([]);
});

test("creates the directory only when told to", async () => {
  await expect(runPlan({ dir: at("a/b") }, install)).rejects.toThrow("does not exist");
  await runPlan({ dir: at("a/b"), createDir: true }, install);
  expect(read("a/b/config")).toBe("+");
});

test("leaves an unchanged file alone, but gives a script back its execute bit", async () => {
  fs.writeFileSync(at("hook.sh"), "script", { mode: 0o600 });
  const { ino } = fs.statSync(at("hook.sh"));
  await runPlan({ dir }, (plan) => plan.write("hook.sh", "script", HOOK));
  expect(fs.statSync(at("hook.sh")).ino).toBe(ino);
  expect(modeOf("hook.sh")).toBe(0o700);
});

describe("keeps", () => {
  test.each([0o600, 0o664])("mode %d and a BOM", async (mode) => {
    fs.writeFileSync(at("config"), "\uFEFFé");
    fs.chmodSync(at("config"), mode);
    await runPlan({ dir }, install);
    expect([modeOf("config"), read("config")]).toEqual([mode, "\uFEFFé+"]);
  });

  test.runIf(process.getuid() === 0)("the owner, and gives new files the folder's", async () => {
    fs.chownSync(dir, 1234, 1234);
    fs.writeFileSync(at("config"), "");
    fs.chownSync(at("config"), 2345, 3456);
    await runPlan({ dir }, install);
    expect(fs.statSync(at("config"))).toMatchObject({ uid: 2345, gid: 3456 });
    expect(fs.statSync(at("hooks")).uid).toBe(1234);
    expect(fs.statSync(at("hooks/hook.sh")).uid).toBe(1234);
  });

  test.each(["x", undefined])("a chain of symlinks to a file that holds %j", async (text) => {
    fs.mkdirSync(at("dotfiles"));
    if (text) fs.writeFileSync(at("dotfiles/real"), text);
    fs.symlinkSync("real", at("dotfiles/link"));
    fs.symlinkSync("dotfiles/link", at("config"));
    await runPlan({ dir }, install);
    expect(fs.readlinkSync(at("config"))).toBe("dotfiles/link");
    expect(read("dotfiles/real")).toBe(`${text ?? ""}+`);
  });

  test("another hard link as it was, and says so", async () => {
    fs.writeFileSync(at("backup"), "x");
    fs.linkSync(at("backup"), at("config"));
    const { notes } = await runPlan({ dir }, install);
    expect([read("config"), read("backup")]).toEqual(["x+", "x"]);
    expect(notes).toEqual([expect.stringContaining("has other hard links")]);
  });
});

describe("refuses, with nothing changed,", () => {
  const write = (content, mode) => (path) => fs.writeFileSync(path, content, { mode });
  const huge = (path) => {
    fs.writeFileSync(path, "");
    fs.truncateSync(path, 10 * 1024 * 1024 + 1);
  };
  test.each([
    ["is read-only", write("x", 0o444)],
    ["is larger than 10 MB", huge],
    ["is a folder", (path) => fs.mkdirSync(path)],
    ["is a pipe", (path) => execFileSync("mkfifo", [path])],
    ["is UTF-16", write(Buffer.from("\uFEFF{}", "utf16le"))],
    ["is not valid UTF-8 (line 2)", write(Buffer.from("a\ncafé", "latin1"))],
    ["cannot be read: its symbolic links form a loop", (path) => fs.symlinkSync("config", path)],
  ])("a config that %s", async (fault, create) => {
    create(at("config"));
    await expect(runPlan({ dir }, install)).rejects.toMatchObject({
      name: "IntegrationError",
      message: expect.stringContaining(`${at("config")} ${fault}`),
      file: at("config"),
    });
    expect(fs.readdirSync(dir)).toEqual(["config"]);
  });

  test("a read-only folder", async () => {
    fs.mkdirSync(at("hooks"), 0o555);
    await expect(runPlan({ dir }, install)).rejects.toThrow("is in the read-only folder");
    expect(tree()).toEqual(["hooks"]);
  });

  test("to delete a config file", async () => {
    fs.writeFileSync(at("config"), "x");
    const remove = (plan) => plan.write("config", undefined, CONFIG);
    await expect(runPlan({ dir }, remove)).rejects.toThrow("not an owned file");
    expect(read("config")).toBe("x");
  });
});

test("a read-only file stops neither a status check nor a plan that leaves it as it is", async () => {
  fs.writeFileSync(at("config"), "x", { mode: 0o444 });
  await expect(runPlan({ dir, dryRun: true }, install)).rejects.toThrow("read-only");
  await expect(
    runPlan({ dir, dryRun: true, ignoreReadOnly: true }, install),
  ).resolves.toBeDefined();
  await expect(
    runPlan({ dir }, (plan) => plan.write("config", "x", CONFIG)),
  ).resolves.toBeDefined();
});

test("undoes earlier writes, removals and folders when a later write fails", async () => {
  fs.writeFileSync(at("config"), "x", { mode: 0o600 });
  fs.writeFileSync(at("old.sh"), "old");
  const failing = runPlan({ dir }, (plan) => {
    install(plan);
    plan.write("old.sh", undefined, HOOK);
    // The second write makes a folder of the first one's path, which only the rename finds out.
    plan.write("clash", "file", HOOK);
    plan.write("clash/inner", "file", HOOK);
  });
  await expect(failing).rejects.toMatchObject({ name: "IntegrationError" });
  expect(tree()).toEqual(["config", "old.sh"]);
  expect([read("config"), modeOf("config"), read("old.sh")]).toEqual(["x", 0o600, "old"]);
});

describe("beside other writers", () => {
  test("starts over when the agent saves the file meanwhile", async () => {
    let attempts = 0;
    await runPlan({ dir }, (plan) => {
      install(plan);
      if (attempts++ === 0) fs.writeFileSync(at("config"), "agent");
    });
    expect(read("config")).toBe("agent+");
  });

  test("gives up on a file that never rests", async () => {
    const restless = runPlan({ dir }, (plan) => {
      install(plan);
      fs.appendFileSync(at("config"), "a");
    });
    await expect(restless).rejects.toThrow("keeps changing");
    expect(tree()).toEqual(["config"]);
    expect(read("config")).toMatch(/^a+$/);
  });

  test("loses no edit of ten at once", async () => {
    await Promise.all(Array.from({ length: 10 }, () => runPlan({ dir }, install)));
    expect(read("config")).toBe("+".repeat(10));
    expect(tree()).toEqual(["config", "hooks", "hooks/hook.sh"]);
  });

  test.each([
    ["long ago", new Date(0)],
    ["before the clock was set back", new Date(Date.now() + 3_600_000)],
  ])("clears what a run killed %s left, even with nothing to write", async (_, time) => {
    fs.writeFileSync(at("config"), "x");
    fs.writeFileSync(at(".config.123.nagi-tmp"), "half");
    fs.mkdirSync(at(".nagi.lock"));
    fs.utimesSync(at(".nagi.lock"), time, time);
    await runPlan({ dir }, (plan) => plan.write("config", "x", CONFIG));
    expect(tree()).toEqual(["config"]);
  });
});

describe("removeFolder", () => {
  const uninstall = (plan) => {
    plan.write("plugin/main.py", undefined, HOOK);
    plan.removeFolder("plugin", ["__pycache__"]);
  };
  beforeEach(() => {
    fs.mkdirSync(at("plugin/__pycache__"), { recursive: true });
    fs.writeFileSync(at("plugin/__pycache__/main.pyc"), "");
    fs.writeFileSync(at("plugin/main.py"), "");
  });

  test("takes the folder with its leftovers", async () => {
    await runPlan({ dir }, uninstall);
    expect(tree()).toEqual([]);
  });

  test("warns of a leftover that cannot go, since the files are changed by then", async () => {
    const { warnings } = await runPlan({ dir }, (plan) => {
      plan.write("plugin/main.py", undefined, HOOK);
      plan.removeFolder("plugin", ["x".repeat(300)]);
    });
    expect(warnings).toEqual([expect.stringContaining(at("plugin"))]);
    expect(fs.existsSync(at("plugin/main.py"))).toBe(false);
  });

  test("keeps it for a file of the user's", async () => {
    fs.writeFileSync(at("plugin/notes.txt"), "");
    await runPlan({ dir }, uninstall);
    expect(tree()).toEqual(["plugin", "plugin/notes.txt"]);
  });
});

test("leaves another install's unfinished file in a shared dotfiles folder", async () => {
  fs.mkdirSync(at("dotfiles"));
  fs.writeFileSync(at("dotfiles/.other.123.nagi-tmp"), "theirs");
  fs.symlinkSync(at("dotfiles/config"), at("config"));
  await runPlan({ dir }, install);
  expect(fs.readdirSync(at("dotfiles")).sort()).toEqual([".other.123.nagi-tmp", "config"]);
});
