import { parse } from "shell-quote";
import { expect, it } from "vitest";
import { createProgram } from "../src/program.js";
import { sandbox } from "./harness.js";

/** Parses a command line as the CLI does, and says which command it would have run. */
function commandOf(args) {
  const program = createProgram();
  let ran: string | undefined;
  const disarm = (command) => {
    command.action(() => {
      ran = command.name();
    });
    command.commands.forEach(disarm);
  };
  program.commands.forEach(disarm);
  program.parse(args, { from: "user" });
  return ran;
}

it("prints a skill that leaves approvals to the user, and whose commands all exist", async () => {
  const { code, stdout } = await sandbox().run(["skill"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^---\nname: nagi\ndescription: .+\n---\n/);
  expect(stdout).toContain("Never answer another agent's approval or question unless the user");

  const lines = [...stdout.matchAll(/^(?:.*\| )?nagi (.*)$/gm)].map(([, line]) => parse(line));
  expect(lines.map(commandOf)).toEqual(lines.map(([, verb]) => verb));
  expect(lines.map(([, verb]) => verb)).toEqual(expect.arrayContaining(["start", "ask", "read"]));
});
