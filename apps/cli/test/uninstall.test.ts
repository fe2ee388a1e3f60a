import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { removalCommand } from "../src/commands/uninstall/package.js";
import { type Sandbox, sandbox } from "./harness.js";

const SETTINGS = '{\n\t"model": "opus"\n}\n';
const PROFILE = '[profiles.work]\nagent = "claude"\nenv = { CLAUDE_CONFIG_DIR = "~/work" }\n';
const RECORD = `history/${"a".repeat(32)}.json`;

const read = (box: Sandbox, path: string) => readFileSync(join(box.home, path), "utf8");

/** The files and links below some folders of the home. */
function filesIn(box: Sandbox, ...folders: string[]): string[] {
  const args = [...folders, "!", "-type", "d"];
  return execFileSync("find", args, { cwd: box.home, encoding: "utf8" })
    .split("\n")
    .filter(Boolean)
    .sort();
}

function link(box: Sandbox, path: string, target: string): string {
  mkdirSync(dirname(join(box.home, path)), { recursive: true });
  symlinkSync(join(box.home, target), join(box.home, path));
  return join(box.home, path);
}

async function installed() {
  const box = sandbox({ config: PROFILE });
  for (const folder of [".claude", "work", "old"]) box.write(`${folder}/settings.json`, SETTINGS);
  await box.run("integration install claude");
  await box.run("integration install --profile work");
  await box.run("integration install claude", { env: { CLAUDE_CONFIG_DIR: `${box.home}/old` } });
  return box;
}

test("without a terminal or --yes it shows the plan, and changes nothing", async () => {
  const box = await installed();
  const before = filesIn(box, ".");
  const { code, stdout, stderr } = await box.run("uninstall --purge");
  expect([code, stderr]).toEqual([1, expect.stringContaining("pass --yes")]);
  expect(stdout).toContain("claude [work]: ~/work/settings.json");
  expect(stdout).toContain("Delete Nagi's files:\n  ~/.config/nagi\n  ~/.local/state/nagi\n");
  expect(JSON.parse((await box.run("uninstall --json")).stdout).status).toBe("planned");
  expect((await box.run("--session work uninstall --yes")).code).toBe(2);
  expect(filesIn(box, ".")).toEqual(before);
});

test("it undoes the integration in every directory, and keeps Nagi's files", async () => {
  const box = await installed();
  const { code, stdout } = await box.run("uninstall --yes --json");
  const folders = [".claude", "work", "old"];
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      status: "done",
      integrations: folders.map((each) => ({ agent: "claude", directory: join(box.home, each) })),
      problems: [],
    },
  ]);
  expect(filesIn(box, ...folders).map((file) => read(box, file))).toEqual(Array(3).fill(SETTINGS));
  expect(read(box, ".config/nagi/config.toml")).toContain(PROFILE);
  expect((await box.run("uninstall --yes")).stdout).toMatch(/no integration.*remove the package/s);
});

test("an integration that cannot be undone stops the purge, and not the others", async () => {
  const box = await installed();
  const good = read(box, "old/settings.json");
  box.write("old/settings.json", "{ broken");
  // Nagi was never installed here.
  box.write(".codex/hooks.json", "{ broken");
  const { code, stdout, stderr } = await box.run("uninstall --yes --purge");
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Cannot uninstall claude \[.*old\].*\n.*Its files were kept.*\n$/);
  expect(stdout).not.toContain("remove the package");
  expect(read(box, "work/settings.json")).toBe(SETTINGS);

  box.write("old/settings.json", good);
  expect((await box.run("uninstall --yes --purge")).code).toBe(0);
  expect(read(box, "old/settings.json")).toBe(SETTINGS);
  expect(filesIn(box, ".config", ".local")).toEqual([]);
});

describe("--purge", () => {
  test("leaves the user's files in Nagi's folders", async () => {
    const box = sandbox();
    const env = { XDG_CONFIG_HOME: `${box.home}/src`, XDG_STATE_HOME: `${box.home}/src` };
    const theirs = [
      "adapters/mine/index.js",
      "history/2020.json",
      "sessions/shop-fix/.git",
      "sessions/shop-fix/server.log",
      "sessions/w/notes.md",
      "shop-login/server.log",
    ];
    const ours = [
      "config.toml",
      "server.log.1",
      RECORD,
      "sessions/w/session.json.corrupt-1",
      "adapters/package-aB3dE5/lib/a.js",
    ];
    for (const file of [...theirs, ...ours]) box.write(`src/nagi/${file}`, "");
    expect((await box.run("uninstall --yes --purge", { env })).code).toBe(0);
    expect(filesIn(box, "src")).toEqual(theirs.map((file) => `src/nagi/${file}`));
  });

  test.each([
    [".config", ["dotfiles/nagi/config.toml"]],
    [".config/nagi", ["dotfiles/config.toml"]],
    [".config/nagi/config.toml", ["dotfiles"]],
  ])("leaves the settings when %s is a link", async (path, kept) => {
    const box = sandbox();
    box.write(".config/nagi/session.json", "{}");
    renameSync(join(box.home, path), join(box.home, "dotfiles"));
    link(box, path, "dotfiles");
    const { stdout } = await box.run("uninstall --yes --purge --json");
    expect(JSON.parse(stdout).files.kept).toEqual([box.paths.configFile]);
    expect(filesIn(box, ".config", "dotfiles")).toEqual([path, ...kept]);
  });

  test("follows no link inside a folder, and leaves a file that a variable names", async () => {
    const box = sandbox();
    const env = {
      NAGI_CONFIG_PATH: box.write("mine/nagi.toml", ""),
      NAGI_SOCKET_PATH: box.write("mine/socket", ""),
    };
    box.write("mine/socket.drop/w1:p1.7", "");
    box.write(`mine/${RECORD}`, "");
    link(box, ".local/state/nagi/history", "mine/history");
    link(box, ".local/state/nagi/ssh-agent", "mine/socket");
    expect((await box.run("uninstall --yes --purge", { env })).code).toBe(0);
    expect(filesIn(box, ".local", "mine")).toEqual([
      ".local/state/nagi/history",
      `mine/${RECORD}`,
      "mine/nagi.toml",
      "mine/socket",
    ]);
    expect(existsSync(box.paths.configDir)).toBe(false);
  });
});

test.each([
  ["nagi", "apps/cli/dist/nagi.js"],
  ["@nagi/cli", "dist/nagi.js"],
])("the command that removes the package %s names its prefix", (name, program) => {
  const box = sandbox();
  const command = link(box, "my node/bin/nagi", `my node/lib/node_modules/${name}/${program}`);
  expect(removalCommand(command)).toBe(`npm uninstall -g --prefix '${box.home}/my node' ${name}`);
  symlinkSync(command, join(box.home, "my-own-link"));
  expect(removalCommand(join(box.home, "my-own-link"))).toBe(removalCommand(command));
  expect(removalCommand(box.write(`clone/${program}`, ""))).toBeUndefined();
});
