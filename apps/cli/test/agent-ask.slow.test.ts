import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { CLI, ENGINES, sandbox } from "./harness.js";

const SCREENS = fileURLToPath(
  new URL("../../../packages/adapter-claude/test/fixtures/screens", import.meta.url),
);

/** Plays Claude Code with its real screens. A prompt's first word says how the turn goes. */
const STAND_IN = `
show() { printf '\\033[2J\\033[H%s' "$(cat "${SCREENS}/$1.txt")"; }
row() { printf '%s\\n' "$1" >>~/.claude/projects/p/s1.jsonl; }
ends() { row '{"type":"assistant",'$2'"message":{"content":"'"$1"'","stop_reason":"end_turn"}}'; }
mkdir -p ~/.claude/projects/p
stty -echo
while show idle-empty && read -r prompt; do
  row '{"type":"user","origin":{"kind":"human"},"message":{"content":"'"$prompt"'"}}'
  show working-tool
  case $prompt in
    fail*) ends "429 rate limit" '"isApiErrorMessage":true,' ;;
    hang*) read -r _ ;;
    quit*) exit ;;
    tool*) show blocked-bash-permission; stty -icanon; key=$(head -c 1); stty icanon; ends "picked $key" ;;
    *) ends "secret-answer to $prompt" ;;
  esac
done`;

async function started(engine) {
  const box = sandbox({ engine });
  box.program("claude", STAND_IN);
  const { pane_id } = (await box.result("agent start a -- claude")).agent;
  await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent: "claude" });
  const sender = { pane_id, source: "nagi:claude", agent: "claude" };
  await box.client.request("pane.report_agent_session", { ...sender, agent_session_id: "s1" });
  const piped = (input) => {
    const { child, finished } = box.spawn([process.execPath, CLI, "agent", "ask", "a", "-"]);
    child.stdin.on("error", () => undefined).end(input);
    return finished;
  };
  return { box, pane_id, piped };
}

describe.each(ENGINES)("%s", (engine) => {
  it("prints answers alone, has a status for each ending, and keeps none of the text", async () => {
    const { box, pane_id, piped } = await started(engine);
    const stdout = "secret-answer to one\n";
    expect(await piped("\ufeffone\r\n")).toEqual({ code: 0, stdout, stderr: "" });
    expect(await box.result("agent ask a two --json")).toMatchObject({ outcome: "answered" });
    expect(await box.run("agent ask a fail")).toEqual({
      code: 4,
      stdout: "",
      stderr: expect.stringContaining("429 rate limit"),
    });

    const asked = await box.run("agent ask a tool");
    const { question } = await box.pane(pane_id);
    expect(asked).toMatchObject({ code: 3, stdout: "" });
    expect(asked.stderr).toContain(`agent answer ${pane_id} KEY --question ${question.id}`);
    expect((await box.run("agent answer a 1 --question q0")).code).toBe(1);
    expect(await box.run(`agent answer a 2 --wait --question ${question.id}`)).toMatchObject({
      code: 0,
      stdout: "picked 2\n",
    });

    expect((await box.run("agent ask a quit")).code).toBe(5);
    expect((await box.run("agent ask a echo")).code).toBe(5);
    await box.run("server stop");
    const found = await box.spawn([
      "grep",
      "-rl",
      "-e",
      "secret-answer",
      "-e",
      "rate limit",
      box.paths.stateDir,
    ]).finished;
    expect(found).toMatchObject({ code: 1, stdout: "" });
    expect((await box.run("agent ask a one")).code).toBe(5);
  });
});

it("refuses a prompt that is too long or empty before it types, and times out with 1", async () => {
  const { box, piped } = await started("embedded");
  expect(await piped("x".repeat(2 ** 20))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 MiB"),
  });
  expect(await piped("\n")).toMatchObject({ code: 1, stderr: expect.stringContaining("empty") });
  expect(await box.run("agent ask a hang --no-wait")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await box.run("agent ask a next --timeout 100")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nothing typed"),
  });
  const rows = readFileSync(join(box.home, ".claude/projects/p/s1.jsonl"), "utf8");
  expect(rows.match(/"content":"\w+"/g)).toEqual(['"content":"hang"']);
});
