import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type SandboxOptions, sandbox } from "./harness.js";

/** A sandbox with the repository `src/shop`: one commit on `main`, and an ignored `.env`. */
export function withRepo(options?: SandboxOptions) {
  const box = sandbox(options);
  const src = join(box.home, "src");
  const repo = join(src, "shop");
  const gitIn = (cwd: string, ...args: string[]) =>
    execFileSync("git", args, { cwd, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  const git = (...args: string[]) => gitIn(repo, ...args);
  box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  box.write("src/shop/.gitignore", ".env*\nlocal\n");
  box.write("src/shop/api/index.js", "");
  box.write("src/shop/.env", "KEY=1\n", 0o600);
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "First");

  let started = 0;
  const argsFor = (branch: string, command = ["cat"], name = `a${++started}`) => [
    ...["agent", "start", name, `--worktree=${branch}`, "--"],
    ...command,
  ];
  return {
    box,
    src,
    repo,
    git,
    gitIn,
    argsFor,
    start: (branch: string, cwd = repo) => box.run(argsFor(branch), { cwd }),
    /** Starts a pane in a worktree, and gives its directory. */
    startIn: async (branch: string, cwd = repo): Promise<string> =>
      (await box.result(argsFor(branch), { cwd })).agent.cwd,
    /** All that a start may leave behind. */
    traces: () => ({
      folders: readdirSync(src),
      // Git writes that one whenever it deletes a branch.
      gitFiles: readdirSync(join(repo, ".git")).filter((name) => name !== "packed-refs"),
      worktrees: git("worktree", "list", "--porcelain"),
      refs: git("for-each-ref"),
      config: git("config", "--local", "--list"),
    }),
  };
}
