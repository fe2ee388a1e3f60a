import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openEngine } from "../src/terminals/open-engine.js";
import { startEngine } from "./engine-harness.js";
import { attach, PREFIX, tmuxOf } from "./tmux-harness.js";
import { userRuns } from "./user-terminal.js";

describe("outliving the server", () => {
  test("output is heard again after a stall in which tmux paused every pane", async () => {
    const { engine, home, events, spawn } = await startEngine("tmux");
    const script = `until [ -e go ]; do sleep 0.1; done; printf %50000s; exec cat`;
    const ids = [];
    for (let n = 1; n <= 10; n++) {
      ids.push((await spawn({ workspaceId: `w${n}`, argv: ["sh", "-c", script] })).paneId);
    }
    writeFileSync(join(home, "go"), "");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);

    // More than what was on its way.
    for (let round = 0; round < 5; round++) {
      events.output.length = 0;
      await Promise.all(ids.map((id) => engine.terminal(id).sendText("x")));
      await expect.poll(() => new Set(events.output)).toEqual(new Set(ids));
    }
  });

  test("the next server adopts the panes and learns what happened meanwhile", async () => {
    const first = await startEngine("tmux");
    const resumed = await first.spawn({
      argv: ["sh", "-c", "echo up; read _; exit 4"],
      thenShell: true,
    });
    const script = "trap 'exit 3' TERM; echo up; while sleep 0.05; do :; done";
    const ending = await first.spawn({ argv: ["sh", "-c", script], workspaceId: "w2" });
    await first.shows(resumed, "up");
    await first.shows(ending, "up");
    const user = await attach(first, resumed.paneId);
    await first.engine.stop("keep");
    onTestFinished(() => openEngine({ kind: "embedded", directory: join(first.home, "engine") }));

    process.kill(ending.pid, "SIGTERM");
    user.type("\r");
    await user.shows("ready>");
    user.type(`${PREFIX}-`);
    await user.shows("Waiting for the Nagi server");

    const second = await startEngine("tmux", { home: first.home, firstId: 7 });
    expect(second.adopted).toEqual([resumed, ending]);
    await expect
      .poll(() => second.events)
      .toMatchObject({
        commandEnded: [{ paneId: resumed.paneId, status: 4 }],
        exited: [{ paneId: ending.paneId, status: 3 }],
        created: [{ paneId: "w1:p7" }],
      });
    user.type('echo "<$NAGI_PANE_ID>"\r');
    await user.shows("<w1:p7>");
    await expect.poll(() => second.events.viewed.at(-1)).toEqual(["w1:p7"]);
  });

  test("terminals that share the panes' session, as in the first release, get a view each", async () => {
    const first = await startEngine("tmux");
    const panes = [await first.spawn(), await first.spawn({ workspaceId: "w2" })];
    await first.engine.stop("keep");
    const argv = ["tmux", "-u", "-S", join(first.home, "engine/tmux.sock"), "attach", "-t=nagi"];
    const [left, right] = [userRuns(argv, first.env), userRuns(argv, first.env)];
    await Promise.all([left.shows("w1:p1"), right.shows("w1:p1")]);

    const second = await startEngine("tmux", { home: first.home });
    await expect
      .poll(() => tmuxOf(first.home, "list-clients", "-F", "#S").match(/view/g))
      .toHaveLength(2);
    left.type(`${PREFIX}2`);
    await expect
      .poll(() => second.events.viewed.at(-1)?.toSorted())
      .toEqual(panes.map(({ paneId }) => paneId));
    expect(second.events).toMatchObject({ created: [], focused: ["w2:p2"] });
  });

  test.each(["SIGKILL", "SIGTERM"])(
    "tmux ended by %s is a loss, not closed panes",
    async (signal) => {
      const first = await startEngine("tmux");
      const pane = await first.spawn();
      await first.spawn({ workspaceId: "w2" });
      process.kill(Number(tmuxOf(first.home, "display", "-p", "#{pid}")), signal);
      await expect.poll(() => first.events.lost).toHaveLength(1);
      expect(first.events.exited).toEqual([]);
      await expect(first.engine.terminal(pane.paneId).screen()).rejects.toMatchObject({
        code: "engine_unavailable",
      });

      const second = await startEngine("tmux", { home: first.home });
      expect(second.adopted).toEqual([]);
      await second.shows(await second.spawn(), "ready>");
    },
  );

  test("recovers when its folder is removed", async () => {
    const nagi = await startEngine("tmux");
    await nagi.spawn();
    rmSync(join(nagi.home, "engine"), { recursive: true });
    await (await attach(nagi)).shows("ready>");
    const { paneId } = await nagi.spawn({ argv: ["true"], thenShell: true });
    await expect.poll(() => nagi.events.commandEnded).toEqual([{ paneId, status: 0 }]);
  });
});
