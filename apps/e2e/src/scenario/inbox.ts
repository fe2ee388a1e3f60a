import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Driver } from "../driver.js";
import { answerTo, fileMadeBy, PROVIDER_ERROR, promptFor } from "../model/script.js";
import { Asker, EXIT, expectExit } from "./asker.js";
import { expectReady } from "./conversations.js";
import type { Stage } from "./stage.js";
import type { Step } from "./steps.js";
import { afterInterrupt, expectHeld, pressInterrupt } from "./turns.js";
import { clearDraft, DRAFT } from "./typing.js";
import { until } from "./until.js";

const ASKS = 20;

/** The steps in which a script prompts an agent and answers its dialogs. */
export async function inboxSteps(stage: Stage, driver: Driver): Promise<Step[]> {
  const asker = new Asker(stage, await stage.openPane(driver));
  const { pane } = asker;
  await stage.nagi.run("pane", "run", pane.id, "echo shell=$$");
  const shellPid = await until(
    "the shell's pid",
    async () => /shell=(\d+)/.exec(await pane.screen())?.[1],
  );
  const step = (name: string, run: (asker: Asker) => Promise<void>, applies = true): Step => ({
    name,
    applies,
    run: () => run(asker),
  });
  const readable = driver.readable === true;
  return [
    step("starting", askAtStart),
    step(`${ASKS} asks`, askInARow),
    step("long prompt", askFromPipe),
    step("two callers", askAtOnce),
    step("facts", facts, readable),
    step("draft", askOverDraft),
    step("menu", askInMenu),
    step("approve, stale id", approve),
    step("deny", deny),
    step("question", question, driver.tools.question !== undefined),
    step("error", providerError, readable),
    step("Esc", interrupt, readable),
    step("killed", () => killed(asker, shellPid)),
  ];
}

/** The first prompt is sent before the agent has drawn anything. */
async function askAtStart(asker: Asker): Promise<void> {
  const { stage, pane } = asker;
  await stage.install(pane.driver);
  await stage.nagi.run("pane", "run", pane.id, pane.driver.command.join(" "));
  await until("the agent's process", async () => (await pane.info()).agent);
  const cue = asker.cue("reply");
  let ended = await asker.ask(cue);
  if (ended.code === EXIT.person && pane.controls.startup) {
    expectExit(ended, EXIT.person, /nothing was typed/);
    await expectReady(pane);
    ended = await asker.ask(cue);
  }
  asker.expectAnswer(ended, cue);
}

async function askInARow(asker: Asker): Promise<void> {
  const { stage, pane } = asker;
  const from = stage.nagi.changes.length;
  for (let count = 0; count < ASKS; count++) {
    const cue = asker.cue("reply");
    asker.expectAnswer(await asker.ask(cue), cue);
  }
  if (!pane.driver.readable) return;
  const { agent_status, unread } = await pane.info();
  assert.deepEqual({ agent_status, unread }, { agent_status: "idle", unread: undefined });
  assert(!stage.nagi.changes.slice(from).some(({ status }) => status === "blocked"));
}

async function askFromPipe(asker: Asker): Promise<void> {
  const cue = asker.cue("reply");
  const lines = Array.from({ length: 300 }, (_, index) => `+\tline ${index} of src/a.ts`);
  const input = `${promptFor(cue)}\n${lines.join("\n")} @\n`;
  asker.expectAnswer(
    await asker.stage.nagi.attempt(["agent", "ask", asker.pane.id, "-"], input),
    cue,
  );
}

async function askAtOnce(asker: Asker): Promise<void> {
  const cues = [asker.cue("reply"), asker.cue("reply")];
  await Promise.all(cues.map(async (cue) => asker.expectAnswer(await asker.ask(cue), cue)));
}

async function facts(asker: Asker): Promise<void> {
  const { stage, pane } = asker;
  const git = (...args: string[]): unknown =>
    execFileSync("git", args, { cwd: pane.directory, env: stage.sandbox.env, stdio: "ignore" });
  git("init");
  const cue = stage.cue("reply");
  expectExit(await asker.ask(cue, "--no-wait"), EXIT.answered);
  await expectHeld(stage, pane, cue);
  await until(
    "the prompt as the summary",
    async () => (await pane.info()).summary === promptFor(cue),
  );
  stage.model.release(cue);
  await pane.expectStatus("done");
  git("checkout", "-b", "orders");
  await until("the branch", async () => (await pane.info()).branch === "orders");
  // An added adapter's transcript is read in a process of its own, which takes a moment.
  await until("the outcome", async () => (await pane.info()).outcome);
  const { summary, outcome, unread, repo, topic } = await pane.info();
  assert.deepEqual([outcome, unread, repo], ["answered", true, basename(pane.directory)]);
  assert(summary?.includes(answerTo(cue)), summary);
  assert.match(topic ?? "", /^(Mock title|mock-reply-\d+)$/);
}

async function askOverDraft(asker: Asker): Promise<void> {
  const { stage, pane } = asker;
  await stage.nagi.run("pane", "send-text", pane.id, DRAFT);
  await pane.waitForText(DRAFT);
  const cue = asker.cue("reply");
  expectExit(await asker.ask(cue), EXIT.person, /draft.*nothing was typed/);
  assert(!(await pane.screen()).includes(promptFor(cue)));
  await clearDraft(pane);
}

async function askInMenu(asker: Asker): Promise<void> {
  const { pane } = asker;
  const { command, shows } = pane.controls.menu;
  await pane.type(command);
  await pane.waitForText(shows);
  expectExit(await asker.ask(asker.cue("reply")), EXIT.person, /nothing was typed/);
  assert.match(await pane.screen(), shows);
  await pane.press(["esc"]);
  await until("the menu to close", async () => !shows.test(await pane.screen()));
}

/** The id of one approval must not answer the next, and no prompt may be typed at either. */
async function approve(asker: Asker): Promise<void> {
  const { option = "1" } = asker.pane.controls.approval;
  let staleId = "q0";
  for (const cue of [asker.cue("tool"), asker.cue("tool")]) {
    const made = (): boolean => existsSync(join(asker.pane.directory, fileMadeBy(cue)));
    const { id, text } = await asker.expectQuestion(await asker.ask(cue));
    assert(text.includes(`touch ${fileMadeBy(cue)}`), text);
    const stale = await asker.answer(option, "--question", staleId);
    expectExit(stale, EXIT.refused, /asks something else/);
    if (option !== "1") expectExit(await asker.answer("1"), EXIT.person, /Open the pane/);
    expectExit(await asker.ask(asker.cue("reply")), EXIT.person, /nothing was typed/);
    assert(!made(), "The command ran unapproved");
    asker.expectAnswer(await asker.answer(option, "--question", id, "--wait"), cue);
    assert(made(), "The approved command did not run");
    expectExit(await asker.answer(option, "--question", id), EXIT.refused, /asks nothing/);
    staleId = id;
  }
}

async function deny(asker: Asker): Promise<void> {
  const { pane } = asker;
  const cue = asker.cue("tool");
  await asker.expectQuestion(await asker.ask(cue));
  const ended = await asker.answer("--deny", "--wait");
  // A screen alone does not tell how a turn ended.
  const seemsAnswered =
    pane.controls.approval.afterDenial === "turn-goes-on" || pane.driver.screenOnly;
  if (seemsAnswered) asker.expectAnswer(ended, cue);
  else expectExit(ended, EXIT.failed);
  assert(!existsSync(join(pane.directory, fileMadeBy(cue))), "The denied command ran");
  const next = asker.cue("reply");
  asker.expectAnswer(await asker.ask(next), next);
}

async function question(asker: Asker): Promise<void> {
  const { pane } = asker;
  const { toggleMode } = pane.controls.question ?? {};
  if (toggleMode) {
    await pane.press(toggleMode.keys);
    await pane.waitForText(toggleMode.shows);
  }
  const cue = asker.cue("question");
  let ended = await asker.ask(cue);
  let picked = false;
  // Some agents have the tool approved first, or the choice confirmed afterwards.
  do {
    const { id, text, options } = await asker.expectQuestion(ended);
    const option = options.find(({ label }) => label.startsWith("Postgres"));
    if (option) assert.match(text, /Which database/);
    picked ||= option !== undefined;
    ended = await asker.answer(option?.key ?? "1", "--question", id, "--wait");
  } while (ended.code === EXIT.person);
  asker.expectAnswer(ended, cue);
  assert(picked, "No dialog had the option");
  assert.match(asker.stage.model.lastToolResult ?? "", /Postgres/);
  if (toggleMode) await pane.press(toggleMode.keys);
}

async function providerError(asker: Asker): Promise<void> {
  const { pane } = asker;
  expectExit(await asker.ask(asker.cue("error")), EXIT.failed, new RegExp(PROVIDER_ERROR));
  await until("the failure to be shown", async () => {
    const { outcome, summary, unread } = await pane.info();
    return outcome === "failed" && summary?.includes(PROVIDER_ERROR) && unread;
  });
}

async function interrupt(asker: Asker): Promise<void> {
  const { stage, pane } = asker;
  const cue = stage.cue("reply");
  const ended = asker.ask(cue);
  await expectHeld(stage, pane, cue);
  await pressInterrupt(stage, pane, cue);
  expectExit(await ended, EXIT.failed, /interrupted/);
  await afterInterrupt(stage, pane, cue);
}

/** The agent dies in the middle of a turn, and its shell must get no prompt. */
async function killed(asker: Asker, shellPid: string): Promise<void> {
  const { stage, pane } = asker;
  const cue = stage.cue("reply");
  const ended = asker.ask(cue);
  await expectHeld(stage, pane, cue);
  const group = execFileSync("ps", ["-o", "tpgid=", "-p", shellPid], { encoding: "utf8" });
  assert(Number(group) > 1);
  process.kill(-Number(group), "SIGKILL");
  expectExit(await ended, EXIT.gone);
  assert.equal((await pane.info()).outcome, "exited");
  const next = asker.cue("reply");
  expectExit(await asker.ask(next), EXIT.gone);
  assert(!(await pane.screen()).includes(promptFor(next)));
}
