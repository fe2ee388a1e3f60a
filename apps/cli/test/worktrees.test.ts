import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withRepo } from "./repos.js";

// These end before a server is needed. The starts that succeed are in worktrees.slow.test.ts.

it("refuses a branch name that git would read as something else", async () => {
  const { start, git, traces } = withRepo();
  git("switch", "-c", "other");
  git("switch", "main");
  const before = traces();
  const names = ["-x", "--force", "../x", "/x", "@{-1}", "@", "HEAD", "FETCH_HEAD", "", "a b"];
  for (const name of [...names, "refs/heads/other", "main~1", "x.lock", "a\nb"]) {
    expect(await start(name), name).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^".*" cannot name a branch\. .*\n$/),
    });
  }
  expect(traces()).toEqual(before);
});

it("says in one sentence why there can be no worktree", async () => {
  const { box, src, repo, start, git, gitIn, argsFor, traces } = withRepo();
  git("worktree", "add", "-b", "mine", "../by-hand");
  mkdirSync(join(src, "empty"));
  gitIn(join(src, "empty"), "init");
  const before = traces();
  const says = (text: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

  expect(await start("x", box.home)).toEqual(says(`${box.home} is not in a git repository`));
  expect(await start("x", join(src, "empty"))).toEqual(says("has no commit to start the branch"));
  expect(await start("main")).toEqual(says(`The branch main is checked out in ${repo}.`));
  expect(await start("mine")).toEqual(says(`--cwd ${src}/by-hand`));
  expect(await start("main/x")).toEqual(says("'refs/heads/main' exists"));
  expect(await box.run(argsFor("x"), { cwd: repo, env: { PATH: `${box.home}/bin` } })).toEqual(
    says("needs git, which is not on PATH"),
  );
  expect(await box.run("agent start a --cwd gone --worktree x -- cat")).toEqual(
    says(`${box.home}/gone is not a directory`),
  );
  expect(traces()).toEqual(before);
  expect(existsSync(box.paths.socketPath)).toBe(false);
});

it("removes what it made when the set-up command fails, and no branch that was there", async () => {
  const setup = "touch half-done; echo no such package >&2; exit 7";
  const { start, git, traces } = withRepo({
    config: `[worktrees]\ndirectory = "../trees/shop"\nsetup = "${setup}"`,
  });
  git("branch", "old");
  const before = traces();
  for (const branch of ["new/one", "old"]) {
    const { code, stderr } = await start(branch);
    expect(code).toBe(1);
    expect(stderr).toMatch(/ {2}no such package\nRemoved .*\n.* failed with exit status 7\.\n$/);
    expect(traces()).toEqual(before);
  }
});

it.each([
  ['copy = ".env"', "worktrees.copy must be a list of paths"],
  ['copy = ["../secret"]', "worktrees.copy.0 must be a path inside the repository"],
  ['copy = ["/etc/passwd"]', "worktrees.copy.0 must be a path inside the repository"],
  ['directory = ""', "worktrees.directory must be a string that is not empty"],
])("names the line of the setting %s", async (line, message) => {
  const { start } = withRepo({ config: `[worktrees]\n${line}` });
  expect(await start("x")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`(line 4): ${message}`),
  });
});
