import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Driver } from "../driver.js";
import { claude } from "../drivers/claude.js";
import { codex } from "../drivers/codex.js";
import type { AgentPane } from "./agent-pane.js";
import { expectReady } from "./conversations.js";
import type { HardCase } from "./hard-case.js";
import { expectBack } from "./launch-cases.js";
import type { Stage } from "./stage.js";
import { approve } from "./turns.js";

function git({ sandbox: { env } }: Stage, cwd: string, ...args: string[]): string {
  const author = ["-c", "user.name=E2E", "-c", "user.email=e2e@example.com"];
  return execFileSync("git", [...author, ...args], { cwd, env, encoding: "utf8" });
}

async function startOn(stage: Stage, driver: Driver, branch: string): Promise<AgentPane> {
  const [repo] = stage.sandbox.projects;
  await stage.install(driver);
  const args = [branch, "--cwd", repo, "--worktree", branch, "--", ...driver.command];
  const { code, stdout, stderr } = await stage.nagi.attempt(["agent", "start", ...args]);
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(stderr, /Warning/);
  const pane = stage.adoptPane(
    driver,
    JSON.parse(stdout).result.agent.pane_id,
    `${repo}-${branch}`,
  );
  await expectReady(pane);
  return pane;
}

/** Has each agent make a file. Git must then see `count` in each worktree, and none in the repo. */
async function expectWorkApart(stage: Stage, panes: AgentPane[], count: number): Promise<void> {
  for (const pane of panes) await approve(stage, pane);
  const made = [stage.sandbox.projects[0], ...panes.map(({ directory }) => directory)].map(
    (directory) => git(stage, directory, "status", "--porcelain").match(/^\?\? /gm)?.length ?? 0,
  );
  assert.deepEqual(made, [0, count, count]);
  const shown = await Promise.all(panes.map((pane) => pane.info()));
  assert.deepEqual(
    shown.map(({ repo, branch }) => `${repo}:${branch}`),
    ["shop:login", "shop:search"],
  );
}

export const worktreeCase: HardCase = {
  id: "two-worktrees",
  title: "Claude Code and Codex in two worktrees of one repository",
  drivers: [claude, codex],
  async prepare(stage): Promise<void> {
    const [repo] = stage.sandbox.projects;
    await writeFile(join(repo, "README.md"), "A shop\n");
    git(stage, repo, "init", "--initial-branch=main");
    git(stage, repo, "add", ".");
    git(stage, repo, "commit", "--message=Open the shop");
  },
  async run(stage): Promise<void> {
    const panes = [await startOn(stage, claude, "login"), await startOn(stage, codex, "search")];
    await expectWorkApart(stage, panes, 1);
    await expectBack(stage, panes);
    await expectWorkApart(stage, panes, 2);
  },
};
