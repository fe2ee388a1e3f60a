import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { appendFile, cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Driver } from "../driver.js";
import { claude } from "../drivers/claude.js";
import { codex } from "../drivers/codex.js";
import { pi } from "../drivers/pi.js";
import { type Cue, fileMadeBy } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import { expectConversation, expectReady, expectRestored, launch } from "./conversations.js";
import type { HardCase } from "./hard-case.js";
import type { Stage } from "./stage.js";
import { finish, reply } from "./turns.js";

async function typeCommand(stage: Stage, driver: Driver, line: string): Promise<AgentPane> {
  if (!stage.hasIntegration(driver)) await stage.install(driver);
  const pane = await stage.openPane(driver);
  await launch(stage, pane, line);
  return pane;
}

/** Gives each pane a turn, kills everything, and sees each come back in its conversation. */
export async function expectBack(stage: Stage, panes: readonly AgentPane[]): Promise<void> {
  const turns = new Map<AgentPane, Cue>();
  for (const pane of panes) turns.set(pane, await reply(stage, pane));
  await stage.nagi.crashWithPanes();
  await stage.nagi.start();
  for (const [pane, turn] of turns) {
    await expectRestored(pane);
    await expectConversation(stage, pane, turn);
  }
}

/** The model asks for a command, which the agent neither runs nor asks about. */
async function expectNoShell(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("tool");
  await pane.prompt(cue);
  await finish(stage, pane, cue, /working /);
  assert(!existsSync(join(pane.directory, fileMadeBy(cue))), "The banned command ran");
}

const WORK_ACCOUNT = ".claude-work";
const claudeAtWork: Driver = {
  ...claude,
  records: { ...claude.records, directory: `${WORK_ACCOUNT}/projects` },
};

/** A resumed agent must be the one that the user started. */
export const launchCases: readonly HardCase[] = [
  {
    id: "claude-deny-list",
    title: "Claude Code with a deny list, and its key in `.bashrc` alone",
    drivers: [claude],
    async prepare({ sandbox: { home, env } }): Promise<void> {
      await appendFile(
        join(home, ".bashrc"),
        `export ANTHROPIC_API_KEY=${env.ANTHROPIC_API_KEY}\n`,
      );
      delete env.ANTHROPIC_API_KEY;
    },
    async run(stage): Promise<void> {
      const line = "claude --permission-mode acceptEdits --disallowedTools WebFetch Bash";
      const pane = await typeCommand(stage, claude, line);
      await expectNoShell(stage, pane);
      await expectBack(stage, [pane]);
      await expectNoShell(stage, pane);
    },
  },
  {
    id: "claude-two-accounts",
    title: "Claude Code in its default account, and in a profile's",
    drivers: [claude],
    async prepare({ nagi, sandbox: { home } }): Promise<void> {
      await cp(join(home, ".claude"), join(home, WORK_ACCOUNT), { recursive: true });
      await cp(join(home, ".claude.json"), join(home, WORK_ACCOUNT, ".claude.json"));
      nagi.config = `[profiles.work]\nagent = "claude"\nenv = { CLAUDE_CONFIG_DIR = "~/${WORK_ACCOUNT}" }\n`;
    },
    async run(stage): Promise<void> {
      const { nagi, sandbox } = stage;
      const [directory] = sandbox.projects;
      await nagi.run("integration", "install", "--profile", "work");
      await stage.install(claudeAtWork);
      const own = await typeCommand(stage, claude, "claude");
      const started = await nagi.run(
        "agent",
        "start",
        "work",
        "--profile",
        "work",
        "--cwd",
        directory,
      );
      const { pane_id } = JSON.parse(started).result.agent;
      const work = stage.adoptPane(claudeAtWork, pane_id, directory);
      await expectReady(work);
      // Each turn is looked for in its own account's transcripts.
      await expectBack(stage, [own, work]);
      assert.deepEqual(
        [(await own.info()).profile, (await work.info()).profile],
        [undefined, "work"],
      );
    },
  },
  {
    id: "codex-provider",
    title: "Codex with its provider given by `-c`",
    drivers: [codex],
    async prepare({ sandbox: { home } }): Promise<void> {
      const file = join(home, ".codex/config.toml");
      await writeFile(
        file,
        (await readFile(file, "utf8")).replace('model_provider = "mock"\n', ""),
      );
    },
    async run(stage): Promise<void> {
      await expectBack(stage, [await typeCommand(stage, codex, "codex -c model_provider=mock")]);
    },
  },
  {
    id: "pi-tools",
    title: "Pi, which hides its command line, with its shell tool turned off",
    drivers: [pi],
    async run(stage): Promise<void> {
      const pane = await typeCommand(stage, pi, "pi -c -xt bash");
      await expectBack(stage, [pane]);
      await expectNoShell(stage, pane);
    },
  },
];
