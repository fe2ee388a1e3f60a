import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "vitest";
import { runningHost } from "./server-harness.js";

async function withRepo() {
  const host = await runningHost();
  const shop = host.directory("shop");
  const identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: shop, env: host.env, stdio: "pipe" });
  git("init", "--initial-branch", "main");
  git("commit", "--allow-empty", "--message", "first");
  return { host, shop, git };
}

it("follows the branch of the repository around an agent, with no output from it", async () => {
  const { host, git } = await withRepo();
  const { paneId } = await host.agent("drawn", { cwd: host.directory("shop/src/deep") });
  await host.becomes(paneId, { repo: "shop", branch: "main" });
  git("checkout", "-b", "fix/login");
  await host.becomes(paneId, { branch: "fix/login" });
  git("checkout", "--detach");
  await host.becomes(paneId, { branch: `${git("rev-parse", "HEAD")}`.slice(0, 7) });
});

it("gives a worktree the name of its repository", async () => {
  const { host, git } = await withRepo();
  git("worktree", "add", "-b", "pay", "../elsewhere");
  const { paneId } = await host.agent("drawn", { cwd: join(host.home, "elsewhere") });
  await host.becomes(paneId, { repo: "shop", branch: "pay" });
});

it("passes over a .git that is no repository, and lets no branch name act", async () => {
  const { host, shop } = await withRepo();
  mkdirSync(join(shop, "sub/.git/HEAD"), { recursive: true });
  writeFileSync(join(shop, ".git/HEAD"), "ref: refs/heads/a\x1b[2Jb\r\n");
  const { paneId } = await host.agent("drawn", { cwd: join(shop, "sub") });
  await host.becomes(paneId, { repo: "shop", branch: "ab" });
});
