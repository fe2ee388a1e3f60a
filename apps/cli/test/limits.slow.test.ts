// The limits of docs/limits.md that take real processes to reach.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { expect, it } from "vitest";
import { ENGINES, sandbox } from "./harness.js";
import { addHost, prefixOf } from "./hosts.js";
import { startStandIn } from "./stand-in.js";

async function printed6000(engine) {
  const box = sandbox({ engine });
  await box.result(["agent", "start", "a", "--", "sh", "-c", "seq 6000; cat"]);
  await expect.poll(() => box.text("w1:p1")).toMatch(/6000$/);
  return box;
}

it.each(ENGINES)("reads at most 1,000 lines of a pane, on %s", async (engine) => {
  const box = await printed6000(engine);
  const params = { pane_id: "w1:p1", source: "recent", lines: 2000 } as const;
  const lines = (await box.client.request("pane.read", params)).read.text.split("\n");
  expect([lines.length, lines[0]]).toEqual([1000, "5001"]);
});

it.runIf(ENGINES.includes("tmux"))("keeps 5,000 lines of scrollback on tmux", async () => {
  const box = await printed6000("tmux");
  const socket = `${box.paths.stateDir}/engine/tmux.sock`;
  const sizes = ["-S", socket, "list-panes", "-a", "-F", "#{history_size}"];
  const kept = Number.parseInt(execFileSync("tmux", sizes, { encoding: "utf8" }), 10);
  // Once it is full, tmux drops a tenth at a time.
  expect(kept).toBeGreaterThanOrEqual(4500);
  expect(kept).toBeLessThanOrEqual(5000);
});

it("lets 4,096 hook events wait for a server", async () => {
  const box = sandbox();
  expect((await box.run("integration install claude --create-dir")).code).toBe(0);
  const { socketPath } = box.paths;
  const folder = `${socketPath}.drop`;
  for (let n = 0; n < 4095; n++) box.write(relative(box.home, `${folder}/w9:p9.${n}`), "");
  const pane = { NAGI_ENV: "1", NAGI_PANE_ID: "w1:p1", NAGI_SOCKET_PATH: socketPath };
  const fire = () => {
    execFileSync("/bin/sh", [`${box.home}/.claude/hooks/nagi-agent-state.sh`], {
      env: { ...box.env, ...pane, NAGI_DROP_DIR: folder },
      input: '{"hook_event_name":"SessionStart","source":"startup","session_id":"s"}',
    });
    return readdirSync(folder).length;
  };
  expect([fire(), fire()]).toEqual([4096, 4096]);
});

it("takes an answer of up to 4 MiB from a host, and keeps the link after a longer one", async () => {
  const [here, there] = [sandbox(), sandbox()];
  await startStandIn(there, "docs");
  await addHost(here, "far", prefixOf(there));
  const ask = (bytes) => {
    there.write("answer", "x".repeat(bytes));
    return here.run(`agent ask far/docs long-${bytes}`);
  };
  expect((await ask(4 * 2 ** 20)).stderr).toContain("over 4 MiB");
  const { stdout, stderr } = await ask(4_000_000);
  expect(stdout.length, stderr).toBe(4_000_001);
});
