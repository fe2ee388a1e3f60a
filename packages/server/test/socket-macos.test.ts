import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { scratchHost } from "./server-harness.js";

/** On macOS, a socket whose backlog is full refuses connections as this one does. */
function refusingHost() {
  const host = scratchHost();
  const { socketPath } = host.paths;
  const listenAndDie =
    "net.createServer().listen(process.argv[1], () => process.kill(process.pid, 9))";
  const { pid: deadPid } = spawnSync(process.execPath, ["-e", listenAndDie, socketPath]);
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  return { host, deadPid, pidFile: `${socketPath}.pid` };
}

it("takes a server that refuses connections for running while its process lives", async () => {
  const { host, pidFile } = refusingHost();
  writeFileSync(pidFile, String(process.pid));
  await expect(host.call("ping")).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining(`(pid ${process.pid}) is running`),
  });
  await expect(host.start()).rejects.toMatchObject({ code: "already_running" });
});

it.each(["ended", "gone to a later process"])("takes over when the pid has %s", async (fate) => {
  const { host, deadPid, pidFile } = refusingHost();
  writeFileSync(pidFile, String(fate === "ended" ? deadPid : process.pid));
  if (fate !== "ended") utimesSync(pidFile, 1000, 1000);
  await expect(host.call("ping")).rejects.toMatchObject({ code: "no_server" });
  await host.start();
  expect(readFileSync(pidFile, "utf8")).toBe(String(process.pid));
  await host.server.stop();
  expect(existsSync(pidFile)).toBe(false);
});
