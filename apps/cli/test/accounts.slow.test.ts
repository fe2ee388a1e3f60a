import { expect, it } from "vitest";
import { becomes, KEYS, skipOffer, user } from "./user.js";
import { withClaude } from "./with-claude.js";

it("starts an agent in its caller's account, or in a profile's", async () => {
  const box = withClaude();
  await box.start();
  const caller = { env: { CLAUDE_CONFIG_DIR: "/caller" } };
  const { agent } = await box.result("agent start a -- claude -c", caller);
  await expect.poll(() => box.text(agent.pane_id)).toBe("[/caller  -c]");
  await user(box, ["run", "--env", "MORE=1", "--", "claude"], caller).sees("[/caller 1 ]");
  await user(box, ["run", "--profile", "work", "--", "--model", "m"], caller).sees(
    `[${box.home}/.claude-work  --model m]`,
  );
  expect((await box.onTerminal("agent list")).text).toMatch(/PROFILE.*claude +work /s);
  expect((await box.run("agent start b")).code).toBe(2);
});

it("offers profiles in the dashboard, which shows an account with no hook, as doctor does", async () => {
  const box = skipOffer(withClaude());
  await box.start();
  const me = user(box, ["dashboard"], { cols: 160 });
  await me.sees("No agents yet");
  await me.press("c", /Claude Code +profile work/);
  await me.press(`${KEYS.down}\r`, `[${box.home}/.claude-work  ]`);
  await becomes(box, "w1:p1", { agent: "claude", profile: "work" });
  const dashboard = user(box, ["dashboard"], { cols: 160 });
  await dashboard.sees(/claude@work.*~\/\.claude-work has no integration.*--profile work/s);

  const { agent } = await box.result("agent start a -- claude", {
    env: { CLAUDE_CONFIG_DIR: box.home },
  });
  await becomes(box, agent.pane_id, { agent: "claude" });
  const { host } = JSON.parse((await box.run("integration doctor --json")).stdout);
  expect(host.filter(({ check }) => check === "agent")).toMatchObject([
    { level: "error", fix: expect.stringContaining("install claude --profile work --create-dir") },
    {
      message: expect.stringContaining(`in pane ${agent.pane_id} uses ${box.home},`),
      fix: expect.stringContaining(`CLAUDE_CONFIG_DIR=${box.home} nagi integration install claude`),
    },
  ]);
});
