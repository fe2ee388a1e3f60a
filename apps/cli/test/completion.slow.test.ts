import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Sandbox, which } from "./harness.js";

const SHELLS = {
  bash: { flags: ["--norc"], load: 'eval "$(nagi completion bash)"' },
  zsh: { flags: ["-f"], load: "autoload compinit; compinit -u -D; source <(nagi completion zsh)" },
  fish: { flags: ["--no-config"], load: "nagi completion fish | source" },
};

let box: Sandbox;
beforeAll(async () => {
  box = new Sandbox({ env: { TERM: "dumb" } });
  await box.start();
  await box.openPane();
  box.write("project/file", "");
  box.write("program.txt", "");
});
afterAll(() => box.dispose());

for (const [shell, { flags, load }] of Object.entries(SHELLS)) {
  const path = which(shell);
  describe.skipIf(!path)(`Tab in ${shell}`, () => {
    let pty: ReturnType<typeof spawn>;
    let seen = "";
    const screen = () => stripVTControlCharacters(seen);

    beforeAll(async () => {
      // Completion asks the real CLI; the completed line is printed, not run.
      const echo = `#!/bin/sh\ncase "$*" in *completion*) exec '${box.home}/bin/nagi' "$@";; esac\necho "ran<$*>"\n`;
      box.write("echoing/nagi", echo, 0o755);
      const env = { ...box.env, PATH: `${box.home}/echoing:${box.env.PATH}` };
      pty = spawn(path, [...flags, "-i"], { cwd: box.home, env, cols: 200 });
      pty.onData((data) => {
        seen += data;
      });
      pty.write(`${load}; nagi loaded\r`);
      await new Promise((resolve) =>
        pty.onData(() => screen().includes("ran<loaded>") && resolve()),
      );
    });
    afterAll(() => pty.kill("SIGKILL"));

    it.each([
      ["works\tren\t", "workspace rename"],
      ["--session pane ag\tex\t", "--session pane agent explain"],
      ["pane read w1\t--so\tvis\t", "pane read w1:p1 --source visible"],
      ["wait agent-status --timeout 5 w1:\t", "wait agent-status --timeout 5 w1:p1"],
      ["integration install pi mas\t", "integration install pi mastracode"],
      ["adap\tadd prog\t", "adapter add program.txt"],
      ["adapter rem\t--k\t", "adapter remove --keep-integration"],
      ["workspace create --cwd pro\t", /^workspace create --cwd project\/?$/],
      ["agent explain --file prog\t", "agent explain --file program.txt"],
    ])("completes %j", async (keys, line) => {
      seen = "";
      pty.write(`nagi ${keys}\r`);
      await expect.poll(screen).toMatch(/ran<.*>/);
      const ran = /ran<(.*)>/.exec(screen())[1];
      expect(ran).toEqual(typeof line === "string" ? line : expect.stringMatching(line));
    });
  });
}
