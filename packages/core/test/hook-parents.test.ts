import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { parseDropFile } from "../src/hook/drop-file.js";
import { scriptText } from "../src/hook/script-text.js";

/** Runs the hook below a shell of each name, the first outermost, and gives the names it records. */
function parentsOf(names, setUp) {
  const home = mkdtempSync(join(tmpdir(), "nagi-hook-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const folder = join(home, "sock.drop");
  mkdirSync(folder);
  writeFileSync(
    join(home, "hook.sh"),
    scriptText("acme", { sessionId: ["id"], rules: [{ on: ["Start"], does: ["identify"] }] }),
  );
  const chain = names.flatMap((name, index) => {
    symlinkSync("/bin/sh", join(home, name));
    return [join(home, name), "-c", `${index === 0 ? setUp : ":"}; "$@"; :`, "-"];
  });
  const env = {
    PATH: "/usr/bin:/bin",
    NAGI_ENV: "1",
    NAGI_PANE_ID: "w1:p1",
    NAGI_SOCKET_PATH: join(home, "sock"),
    NAGI_DROP_DIR: folder,
  };
  execFileSync(chain[0], [...chain.slice(1), "sh", "hook.sh"], {
    cwd: home,
    env,
    input: "{}",
  });
  const [event] = parseDropFile(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).events;
  expect(event.payload).toBe("{}");
  return event.ancestors;
}

describe.runIf(process.platform === "linux")("the parents that a hook records", () => {
  it("end at the pane's first process, whatever their names hold", () => {
    const parents = parentsOf(["pane", "a) 1 1 (b) *", "c) ", "agent"], "export NAGI_PANE_PID=$$");
    expect(parents.map(({ name }) => name)).toEqual(["agent", "c) ", "a) 1 1 (b) *", "pane"]);
  });

  it.each(["unset NAGI_PANE_PID", "export NAGI_PANE_PID=0"])(
    "go on upwards after `%s`",
    (setUp) => {
      const parents = parentsOf(["daemon"], setUp);
      expect(parents.slice(0, 2)).toMatchObject([{ name: "daemon" }, { pid: process.pid }]);
    },
  );
});
