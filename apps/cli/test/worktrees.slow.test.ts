import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI } from "./harness.js";
import { withRepo } from "./repos.js";
import { becomes, user } from "./user.js";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

describe("--worktree", () => {
  it("makes one beside the repository, keeps the subdirectory, and reuses it", async () => {
    const { box, src, repo, gitIn, start, startIn } = withRepo();
    const { stdout, stderr } = await start("feat/login", join(repo, "api"));
    const worktree = join(src, "shop-feat-login");
    expect(JSON.parse(stdout).result.agent.cwd).toBe(join(worktree, "api"));
    expect(stderr).toContain(`${worktree} on the new branch feat/login`);
    expect(gitIn(worktree, "branch", "--show-current")).toBe("feat/login");

    box.write("src/shop/untracked/file", "");
    expect(await startIn("feat/login", join(repo, "untracked"))).toBe(worktree);
    expect(await startIn("feat/login", worktree)).toBe(worktree);
  });

  it("gives branches of one folder name a folder each, and takes none that exists", async () => {
    const { src, startIn } = withRepo();
    mkdirSync(join(src, "shop-a-b"));
    expect(await startIn("a/b")).toBe(join(src, "shop-a-b-2"));
    expect(await startIn("a-b")).toBe(join(src, "shop-a-b-3"));
    expect(await startIn("a/b")).toBe(join(src, "shop-a-b-2"));
    expect(readdirSync(join(src, "shop-a-b"))).toEqual([]);
  });

  it("takes a local branch before a tag, and starts a new one from the caller's commit", async () => {
    const { src, git, gitIn, startIn } = withRepo();
    git("tag", "old");
    git("commit", "--allow-empty", "-m", "Second");
    git("branch", "old");
    const old = await startIn("old");
    expect(gitIn(old, "log", "-1", "--format=%s")).toBe("Second");
    gitIn(old, "commit", "--allow-empty", "-m", "Third");
    const next = await startIn("next", old);
    expect(next).toBe(join(src, "shop-next"));
    expect(gitIn(next, "log", "-1", "--format=%s")).toBe("Third");
  });

  it("follows a branch that only a remote has, and works from a bare repository", async () => {
    const { src, git, gitIn, start, startIn } = withRepo();
    git("branch", "theirs");
    git("branch", "both");
    gitIn(src, "clone", "shop", "copy");
    const copy = join(src, "copy");
    const theirs = await startIn("theirs", copy);
    expect(gitIn(theirs, "rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/theirs");
    expect((await start("origin/both", copy)).stderr).toContain("without its remote: both");
    gitIn(copy, "remote", "add", "-f", "fork", "../shop");
    expect((await start("both", copy)).stderr).toContain("on several remotes: fork, origin");

    gitIn(src, "clone", "--bare", "shop", "store.git");
    expect(await startIn("main", join(src, "store.git"))).toBe(join(src, "store-main"));
    expect(await startIn("new", join(src, "store-main"))).toBe(join(src, "store-new"));
  });

  it("leaves the record of a deleted worktree to git", async () => {
    const { git, start, startIn, traces } = withRepo();
    const worktree = await startIn("x");
    rmSync(worktree, { recursive: true });
    const before = traces();
    expect((await start("x")).stderr).toContain(`is no longer at ${worktree}`);
    expect(traces()).toEqual(before);
    git("worktree", "prune");
    expect(await startIn("x")).toBe(worktree);
  });

  it("removes a new worktree when the server refuses, and keeps an old one", async () => {
    const { box, repo, argsFor, traces } = withRepo();
    await box.result(argsFor("old", ["cat"], "taken"), { cwd: repo });
    const before = traces();
    for (const branch of ["new", "old"]) {
      const taken = await box.run(argsFor(branch, ["cat"], "taken"), { cwd: repo });
      expect(taken.stderr).toContain("agent_name_taken");
      const missing = await box.run(argsFor(branch, ["no-such-program"]), { cwd: repo });
      expect(missing.stderr).toContain("pane_start_failed");
      expect(traces()).toEqual(before);
    }
  });

  it("opens the pane of `nagi run` there", async () => {
    const { box, src } = withRepo();
    const me = user(box, ["run", "--cwd=~/src/shop", "--worktree", "x", "sh", "-c", "pwd; cat"]);
    await me.sees(new RegExp(`^${src}/shop-x$`, "m"));
  });
});

describe("[worktrees]", () => {
  it("copies ignored files, over nothing and through no link that leads out", async () => {
    const { box, repo, src, git, start } = withRepo({
      config: '[worktrees]\ncopy = ["**/.env*", "local", "notes.txt", "missing"]',
    });
    const outside = join(box.home, "outside");
    box.write("outside/secret", "secret");
    git("switch", "-c", "x");
    box.write("src/shop/.env.test", "the branch's");
    symlinkSync(outside, join(repo, "local"));
    git("add", "-f", ".env.test", "local");
    git("commit", "-m", "Second");
    git("switch", "main");
    for (const file of [".env.test", "api/.env", "local/db", "notes.txt"]) {
      box.write(`src/shop/${file}`, "mine");
    }
    symlinkSync(join(outside, "secret"), join(repo, ".env.out"));
    symlinkSync(".env", join(repo, ".env.in"));

    const { stderr } = await start("x");
    const worktree = join(src, "shop-x");
    expect(
      [".env", ".env.in", "api/.env", ".env.test"].map((file) => read(worktree, file)),
    ).toEqual(["KEY=1\n", "KEY=1\n", "mine", "the branch's"]);
    expect(statSync(join(worktree, ".env")).mode & 0o777).toBe(0o600);
    expect(existsSync(join(worktree, ".env.out"))).toBe(false);
    expect(readdirSync(outside)).toEqual(["secret"]);
    expect(stderr.match(/(?<=Did not copy )[^:,]+/g)).toEqual([
      "notes.txt",
      ".env.out",
      ".env.test",
      "local/db",
    ]);
  });

  it("runs the set-up command once, with the branch as a variable", async () => {
    const setup = `echo "$NAGI_BRANCH $NAGI_REPO $NAGI_WORKTREE $PWD" | tee -a ~/log; sleep 5 &`;
    const { box, repo, startIn } = withRepo({
      config: `[worktrees]\ndirectory = "~/trees"\nsetup = '${setup}'`,
    });
    const branch = "x;$(id>hit)";
    const worktree = await startIn(branch);
    await startIn(branch);
    expect(worktree).toBe(join(box.home, "trees/shop-x-id-hit-"));
    expect(read(box.home, "log")).toBe(`${branch} ${repo} ${worktree} ${worktree}\n`);
    expect(existsSync(join(worktree, "hit"))).toBe(false);
  });
});

describe("a set-up command under way", () => {
  /** Each run notes its pid, and ends with the status that the test writes for it. */
  function held() {
    const setup =
      "echo $$ >> ~/pids; until [ -s ~/end-$$ ]; do sleep 0.05; done; exit $(cat ~/end-$$)";
    const made = withRepo({ config: `[worktrees]\nsetup = '${setup}'` });
    const { box, repo, argsFor } = made;
    box.write("pids", "");
    const pids = () => read(box.home, "pids").split("\n").filter(Boolean).map(Number);
    return {
      ...made,
      begin: (branch: string) =>
        box.spawn([process.execPath, CLI, ...argsFor(branch)], { cwd: repo }),
      async running(count: number) {
        await expect.poll(pids).toHaveLength(count);
        return pids()[count - 1];
      },
      end: (pid: number, status: number) => box.write(`end-${pid}`, String(status)),
    };
  }

  it("is ended by Ctrl+C, which leaves nothing", async () => {
    const { box, running, traces } = held();
    const before = traces();
    const { child, finished } = box.spawn([
      process.execPath,
      CLI,
      ..."agent start a --cwd src/shop --worktree x cat".split(" "),
    ]);
    const pid = await running(1);
    child.kill("SIGINT");
    expect(await finished).toMatchObject({ code: 130, stdout: "" });
    expect(() => process.kill(pid, 0)).toThrow();
    expect(traces()).toEqual(before);
  });

  it("holds back a start on its branch, which outlives its failure, and no other", async () => {
    const { src, begin, running, end } = held();
    const first = begin("x");
    const firstPid = await running(1);
    const second = begin("x");
    await expect.poll(() => second.output.stderr).toContain("Waiting for another start");
    const other = begin("y");
    end(await running(2), 0);
    expect((await other.finished).code).toBe(0);
    end(firstPid, 1);
    end(await running(3), 0);
    expect([(await first.finished).code, (await second.finished).code]).toEqual([1, 0]);
    expect(readdirSync(src)).toEqual(["shop", "shop-x", "shop-y"]);
  });

  it("is run again if its start was killed", async () => {
    const { begin, running, end } = held();
    const killed = begin("x");
    const pid = await running(1);
    killed.child.kill("SIGKILL");
    end(pid, 1);
    const again = begin("x");
    await expect.poll(() => again.output.stderr, { timeout: 30_000 }).toContain("Running");
    end(await running(2), 0);
    expect((await again.finished).code).toBe(0);
  });
});

it("gives starts that race a worktree for each branch", async () => {
  const { startIn } = withRepo();
  const branches = ["a/b", "a-b", "a+b", "a/b", "c", "c"];
  const directories = await Promise.all(branches.map((branch) => startIn(branch)));
  expect(directories.map((each) => directories.indexOf(each))).toEqual([0, 1, 2, 0, 4, 4]);
});

it("warns of a second agent in one checkout, and of nothing else", async () => {
  const { box, repo } = withRepo();
  box.program("claude", "cat");
  const warning = async (args: string, cwd = repo) => {
    const { stdout, stderr } = await box.run(`agent start ${args}`, { cwd });
    const paneId = JSON.parse(stdout).result.agent.pane_id;
    if (args.endsWith("claude")) await becomes(box, paneId, { agent: "claude" });
    return /Warning: .*/.exec(stderr)?.[0];
  };
  expect(await warning("shell sh")).toBeUndefined();
  expect(await warning("one claude")).toBeUndefined();
  expect(await warning("build cat")).toBeUndefined();
  expect(await warning("apart --worktree x claude")).toBeUndefined();
  expect(await warning("home claude", box.home)).toBeUndefined();
  expect(await warning("two claude", join(repo, "api"))).toContain(
    `${repo} is also the checkout of one (w2:p1). `,
  );
  box.write(".config/nagi/config.toml", "[worktrees]\nwarn_shared = false");
  expect(await warning("three claude")).toBeUndefined();
});
