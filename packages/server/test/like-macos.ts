// Import this first. On Linux, the engines and the server then read processes with `ps` and `lsof`,
// and start panes with bash as `sh`, as they do on macOS.
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import which from "which";

const [bash, ...tools] = ["bash", "ps", "lsof"].map((name) => which.sync(name, { nothrow: true }));
export const CAN_PLAY_MACOS = process.platform === "linux" && [bash, ...tools].every(Boolean);

/** The command line of each run of `ps` and `lsof`. A test may set `before`, to delay or fail one. */
export const system = { runs: [], before: undefined };

let folder: string;
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "nagi-sh-"));
  symlinkSync(bash, join(folder, "sh"));
});
afterAll(() => rmSync(folder, { recursive: true }));

vi.doMock("../src/process/proc-source.js", async () => {
  const { psSource } = await import("../src/process/ps-source.js");
  const { linuxTools } = await import("./linux-tools.js");
  const recorded = (name) => async (args) => {
    const line = [name, ...args].join(" ");
    system.runs.push(line);
    return (await system.before?.(line)) ?? linuxTools[name](args);
  };
  return {
    procSource: () => psSource({ ...linuxTools, ps: recorded("ps"), lsof: recorded("lsof") }),
  };
});

vi.doMock("../src/terminals/launcher.js", async (original) => {
  const launcher = await original();
  const launchCommand = (...request) => {
    const command = launcher.launchCommand(...request);
    return command.with(command.indexOf("/bin/sh"), join(folder, "sh"));
  };
  return { ...launcher, launchCommand };
});
