import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI, ENGINES, sandbox } from "./harness.js";
import { startStandIn } from "./stand-in.js";

async function started(engine) {
  const box = sandbox({ engine });
  const pane_id = await startStandIn(box, "a");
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

    expect((await box.run("agent ask a huge")).stderr).toContain(`answer ${pane_id} --deny --q`);
    expect((await box.run("agent answer a --deny --wait")).stdout).toBe("picked -\n");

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

it("points to the pane for a question whose keys are not known", async () => {
  const { box, pane_id } = await started("embedded");
  expect(await box.run("agent ask a trust")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`Answer it in its pane: nagi attach ${pane_id}`),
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
  const rows = readFileSync(join(box.home, ".claude/projects/p/talk-a.jsonl"), "utf8");
  expect(rows.match(/"content":"\w+"/g)).toEqual(['"content":"hang"']);
});
