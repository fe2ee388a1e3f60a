import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";

const prompt = (content) => ({ type: "user", origin: { kind: "human" }, message: { content } });
const says = (text, more) => ({
  type: "assistant",
  message: { content: [{ type: "text", text }], stop_reason: "end_turn" },
  ...more,
});

/** A stand-in for an agent, in an account of its own. */
async function started(agent = "claude") {
  const box = sandbox();
  box.program(agent, "echo up; read _");
  await box.start();
  const env = { CLAUDE_CONFIG_DIR: join(box.home, "work") };
  const { pane_id } = (await box.client.request("agent.start", { name: "a", argv: [agent], env }))
    .agent;
  await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent });
  const names = () =>
    box.client.request("pane.report_agent_session", {
      pane_id,
      source: `nagi:${agent}`,
      agent,
      agent_session_id: "s1",
    });
  const records = (...rows) =>
    box.write("work/projects/p/s1.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return { box, names, records, read: (options = "") => box.run(`agent read a ${options}`.trim()) };
}

it("prints the last answer alone, and says on stderr if that is not the whole story", async () => {
  const { box, names, records, read } = await started();
  expect(await read()).toMatchObject({ code: 1, stderr: expect.stringContaining("has not named") });
  await names();
  expect(await read()).toMatchObject({ code: 1, stderr: expect.stringContaining("no turn") });

  const long = Array.from({ length: 5000 }, (_, index) => `\tline ${index}`).join("\n");
  records(prompt("one"), says("first"), prompt("two"), says(long));
  expect(await read()).toEqual({ code: 0, stdout: `${long}\n`, stderr: "" });

  const answered = [prompt("one\nmore"), says("secret-answer"), prompt("two")];
  records(...answered);
  expect(await read()).toEqual({
    code: 0,
    stdout: "secret-answer\n",
    stderr: "This answer is from an earlier turn. The last turn has not ended.\n",
  });
  records(...answered, says("429", { isApiErrorMessage: true }));
  expect((await read("--turns 5")).stdout).toBe(
    "> one\n> more\n\nsecret-answer\n\n> two\n\n[The turn failed: 429]\n",
  );
  expect(JSON.parse((await read("--turns 1 --json")).stdout).result.turns).toEqual([
    { id: expect.any(String), prompt: "two", outcome: "failed", error: "429" },
  ]);
  expect((await read("--turns 0")).code).toBe(1);

  await box.run("server stop");
  const own = [box.paths.sessionFile, box.paths.logFile, join(box.paths.stateDir, "live.json")];
  for (const file of own) expect(readFileSync(file, "utf8")).not.toContain("secret-answer");
});

it("lets no control character of the agent's reach a terminal", async () => {
  const { names, records, read } = await started();
  await names();
  records(
    prompt("\x1b]0;x\x07"),
    says("a\x1b[2J\r\nb\rc\x9b"),
    prompt("p"),
    says("\x1b[H", { isApiErrorMessage: true }),
  );
  for (const options of ["", "--turns 2", "--json"]) {
    const { stdout, stderr } = await read(options);
    expect(stdout).toContain("[2J");
    expect(stdout + stderr).not.toMatch(/[^\n\P{Cc}]/u);
  }
});

it("says so if an agent's answers cannot be read", async () => {
  const { names, read } = await started("mastracode");
  await names();
  expect((await read()).stderr).toMatch(/agent_read_unavailable.*cannot read what MastraCode says/);
});
