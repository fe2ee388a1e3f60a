import { expect, it, vi } from "vitest";
import { launchedSession } from "../src/launched-session.js";

const shown = vi.hoisted(() => ({ line: "" }));
vi.mock("node:fs", () => ({
  readFileSync() {
    throw new Error("ENOENT");
  },
}));
vi.mock("node:child_process", () => ({
  execFile: (_file, _args, _options, done) => done(null, ` ${process.pid} ${shown.line}\n`),
}));

it.each([
  ["/Application Support/opencode --session ses_1", "ses_1"],
  ["opencode -s ses_1 --prompt go on", "ses_1"],
  ["opencode --prompt what is --session ses_1", undefined],
  ["opencode -s ses_1 --prompt go on --fork", undefined],
  ["(opencode)", undefined],
])("without /proc, %s names the session %s", async (line, session) => {
  shown.line = line;
  expect(await launchedSession()).toBe(session);
});
