import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";

const SCREEN = readFileSync(new URL("fixtures/blocked-permission.txt", import.meta.url), "utf8");
const EXPLAIN = "agent explain --file screen.txt --agent claude";

function boxWith(screen) {
  const box = sandbox();
  box.write("screen.txt", screen);
  return box;
}

it("classifies a screen with no server, whether saved clean or with BOM, CRLF and colours", async () => {
  const clean = await boxWith(SCREEN).run(`${EXPLAIN} --json`);
  expect(JSON.parse(clean.stdout)).toMatchObject({
    state: "blocked",
    matched_rule: { evidence: expect.any(String) },
  });
  const messy = `\ufeff${SCREEN.replaceAll("\n", "\u001b[0m\r\n")}`;
  expect(await boxWith(messy).run(EXPLAIN)).toEqual(clean);
  expect(await boxWith(SCREEN.replaceAll("\n", "\r")).run(EXPLAIN)).toEqual(clean);
});

it("says that an empty file is empty", async () => {
  expect((await boxWith("\n").run(EXPLAIN)).stderr).toContain("screen.txt is empty");
});

it("shows the rule and its evidence on a terminal", async () => {
  const { text } = await boxWith(SCREEN).onTerminal(EXPLAIN, { env: { NO_COLOR: "1" } });
  expect(text).toMatch(/^State +blocked\nScreen +rule \S+ says blocked$/m);
  expect(text).toMatch(/^Evidence\n {2}\S/m);
});

it("gives --title to the user's own rules, and warns of a bad rule file", async () => {
  const box = boxWith("");
  const rules = ".config/nagi/agent-detection/claude.toml";
  box.write(
    rules,
    '[[rules]]\nid = "mine"\nstate = "working"\nregion = "title"\ncontains = ["busy"]\n',
  );
  const mine = await box.run(`${EXPLAIN} --title busy`);
  expect(JSON.parse(mine.stdout)).toMatchObject({ state: "working", matched_rule: { id: "mine" } });
  box.write(rules, "[[rules");
  expect(await box.run(EXPLAIN)).toMatchObject({ code: 0, stderr: expect.stringContaining(rules) });
});

it.each([
  ["UTF-16", Buffer.from(SCREEN, "utf16le"), "not a screen in UTF-8"],
  ["huge", "x".repeat(2 ** 20 + 1), "over 1 MiB"],
])("names the fault of a %s file", async (_kind, content, cause) => {
  const outcome = await boxWith(content).run(EXPLAIN);
  expect(outcome).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

it("names a missing file", async () => {
  const { code, stderr } = await sandbox().run(EXPLAIN);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Cannot read screen\.txt: .*\n$/);
});
