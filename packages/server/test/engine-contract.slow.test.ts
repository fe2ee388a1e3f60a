import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { inspector, startEngine } from "./engine-harness.js";

const AWKWARD = `it's "$HOME" \`id\` #{pane_id} #(id) ~ \\ é 日本;`;
const received = (pane) => expect.poll(() => readFileSync(pane.file, "utf8"));
const leaderOf = async (pane) => (await inspector.foreground(pane.pid))?.processes[0];

describe.each(["embedded", "tmux"])("the %s engine", (kind) => {
  describe("starting panes", () => {
    test("runs the user's shell with the given directory and variables", async () => {
      const { engine, home, adopted, spawn, shows } = await startEngine(kind);
      const cwd = join(home, AWKWARD);
      mkdirSync(cwd);
      const env = { NOTE: AWKWARD, TMUX: "/outer,1,0", TERM_PROGRAM: "Outer" };
      const pane = await spawn({ cwd, env });
      await shows(pane, "ready>");
      await engine
        .terminal(pane.paneId)
        .sendText('printf "<%s>\\n" "$NAGI_PANE_ID $$" "$NOTE" "$TMUX$COLORTERM"\r');
      await shows(pane, `<w1:p1 ${pane.pid}>\n<${AWKWARD}>\n<truecolor>`);
      expect(await inspector.source.cwd(pane.pid)).toBe(cwd);
      expect(adopted).toEqual([]);
    });

    test("replaces what runs in a pane, and keeps the pane", async () => {
      const { engine, events, spawn, shows } = await startEngine(kind);
      const stubborn = 'trap "" HUP; printf "old\\033]2;title\\007"; exec sleep 60';
      const old = await spawn({ argv: ["sh", "-c", stubborn], thenShell: true, env: { OLD: "1" } });
      await shows(old, "old");
      const argv = ["sh", "-c", 'echo "new <$OLD>"; exec cat'];
      const next = await spawn({ paneId: old.paneId, argv, replace: true });
      expect(await inspector.terminalProcesses([old.pid])).toEqual([]);
      await shows(next, "new <>");
      expect(await engine.terminal(old.paneId).screen()).toMatchObject({
        text: "new <>",
        title: "",
      });
      await engine.terminal(old.paneId).sendText("typed\r");
      await shows(next, "typed");
      expect([...events.exited, ...events.commandEnded]).toEqual([]);
    });

    test("replaces a program that prints to the last", async () => {
      const { spawn, shows } = await startEngine(kind);
      const script =
        'echo "round $0"; trap "seq 3000; exit" HUP TERM; while :; do sleep 0.02; done';
      const { paneId } = await spawn();
      for (let round = 0; round < 15; round++) {
        const argv = ["sh", "-c", `seq 3000; ${script}`, `${round}`];
        await shows(await spawn({ paneId, argv, replace: true }), `round ${round}`);
      }
    });

    test("passes arguments on untouched", async () => {
      const { home, spawn } = await startEngine(kind);
      const args = [AWKWARD, "", ";", "a\nb", "-x", "{", "%if", "\\;"];
      const file = join(home, "args");
      writeFileSync(file, "");
      await spawn({ argv: ["sh", "-c", 'printf "%s|" "$@" >"$0"', file, ...args] });
      await received({ file }).toBe(`${args.join("|")}|`);
    });

    test("prints a notice as text", async () => {
      const { engine, spawn, shows } = await startEngine(kind);
      const pane = await spawn({ notice: `${AWKWARD} %s \x1b]2;owned\x07` });
      await shows(pane, `${AWKWARD} %s  ]2;owned`);
      await shows(pane, "ready>");
      expect((await engine.terminal(pane.paneId).screen()).title).toBe("");
    });

    test("falls back to sh when the user's shell is gone", async () => {
      const { spawn, shows } = await startEngine(kind);
      await shows(await spawn({ env: { SHELL: "/no/such/shell" } }), "ready>");
    });

    test("refuses a missing directory, a NUL and a missing target", async () => {
      const { home, spawn } = await startEngine(kind);
      await expect(spawn({ cwd: join(home, "gone") })).rejects.toThrow(/gone: no such directory/);
      await expect(spawn({ argv: ["a\0b"] })).rejects.toMatchObject({ code: "spawn_failed" });
      const split = { targetPaneId: "w9:p9", direction: "right" };
      await expect(spawn({ split })).rejects.toMatchObject({ code: "pane_not_found" });
    });

    test("starts many panes of one workspace at once", async () => {
      const { spawn, shows } = await startEngine(kind);
      const panes = await Promise.all(Array.from({ length: 12 }, () => spawn()));
      for (const pane of panes) await shows(pane, "ready>");
      expect(new Set(panes.map((pane) => pane.pid)).size).toBe(12);
    });
  });

  test("holds back a spinner's frames while the agent works, and tells of new output", async () => {
    const { engine, events, spawn, shows } = await startEngine(kind);
    const script = 'stty -echo; echo up; while read -r text; do printf "\\033[H%s" "$text"; done';
    const pane = await spawn({ argv: ["sh", "-c", script] });
    await shows(pane, "up");
    engine.terminal(pane.paneId).setWorking(true);
    let count = 0;
    async function isAnnounced(text) {
      events.output.length = 0;
      await engine.terminal(pane.paneId).sendText(`${text}\r`);
      await shows(pane, text);
      // Long enough for tmux's batch, and far shorter than the wait for a spinner that stops.
      await delay(60);
      return events.output.length > 0;
    }
    const frame = () => isAnnounced(`frame ${++count}`);
    await expect.poll(async () => [await frame(), await frame()]).toEqual([false, false]);
    events.output.length = 0;
    await engine.terminal(pane.paneId).sendText("dialog\r");
    await expect.poll(() => events.output).toContain(pane.paneId);
  });

  describe("ending panes", () => {
    test.each([
      [["sh", "-c", "exit 3"], 3],
      [["sh", "-c", "kill -9 $$"], 137],
      [["no-such-program"], 127],
    ])("reports the end of %j", async (argv, status) => {
      const { engine, events, spawn } = await startEngine(kind);
      const { paneId } = await spawn({ argv });
      await expect.poll(() => events.exited).toEqual([{ paneId, reason: "exited", status }]);
      await expect(engine.terminal(paneId).screen()).rejects.toMatchObject({
        code: "pane_not_found",
      });
      expect(events.lost).toEqual([]);
    });

    test("closing ends background jobs and what ignores the hang-up", async () => {
      const { engine, events, spawn, shows, text } = await startEngine(kind);
      const other = await spawn();
      const script = 'trap "" HUP TERM; set -m; sleep 600 & echo "job $!."; sleep 600';
      const pane = await spawn({ argv: ["sh", "-c", script] });
      await shows(pane, /job \d+\./);
      const job = Number(/job (\d+)/.exec(await text(pane))[1]);
      await engine.close(pane.paneId);
      expect([await inspector.state(pane.pid), await inspector.state(job)]).toEqual([
        "gone",
        "gone",
      ]);
      await engine.close(pane.paneId);
      await shows(other, "ready>");
      expect(events.exited).toEqual([]);
    });

    test("stopping ends every pane and reports none", async () => {
      const { engine, events, spawn } = await startEngine(kind);
      const panes = [await spawn(), await spawn({ workspaceId: "w2" })];
      await engine.stop("end");
      for (const pane of panes) expect(await inspector.state(pane.pid)).toBe("gone");
      expect([events.exited, events.lost]).toEqual([[], []]);
    });

    test("leaves no descriptor open", async () => {
      const { engine, spawn } = await startEngine(kind);
      await spawn();
      const before = readdirSync("/dev/fd").length;
      for (let round = 0; round < 10; round++) await engine.close((await spawn()).paneId);
      await expect.poll(() => readdirSync("/dev/fd").length).toBeLessThanOrEqual(before);
    });
  });

  describe("a program with a shell to follow", () => {
    test("is the foreground group, and Ctrl-C leaves the shell", async () => {
      const { engine, events, spawn, shows } = await startEngine(kind);
      const pane = await spawn({ argv: ["sleep", "600"], thenShell: true });
      await expect.poll(() => leaderOf(pane)).toMatchObject({ argv: ["sleep", "600"] });
      await engine.terminal(pane.paneId).type({ keys: ["ctrl+c"] });
      await expect.poll(() => events.commandEnded).toEqual([{ paneId: pane.paneId, status: 130 }]);
      await shows(pane, "ready>");
      expect(await leaderOf(pane)).toMatchObject({ pid: pane.pid });
      expect(events.exited).toEqual([]);
    });

    test("continues after Ctrl-Z", async () => {
      const { engine, events, spawn, shows } = await startEngine(kind);
      const pane = await spawn({ argv: ["cat"], thenShell: true });
      await expect.poll(() => leaderOf(pane)).toMatchObject({ argv: ["cat"] });
      const { pid } = await leaderOf(pane);
      for (const times of [1, 2, 3]) {
        await engine.terminal(pane.paneId).type({ keys: ["ctrl+z"] });
        await shows(pane, new RegExp(`(Press Enter to continue[^P]*){${times}}`));
        expect(await inspector.state(pid)).toBe("stopped");
        await engine.terminal(pane.paneId).type({ keys: ["enter"] });
        await expect.poll(() => leaderOf(pane)).toMatchObject({ pid });
        await expect.poll(() => inspector.state(pid)).toBe("running");
      }
      expect(events.commandEnded).toEqual([]);
      await engine.terminal(pane.paneId).type({ keys: ["ctrl+d"] });
      await expect.poll(() => events.commandEnded).toEqual([{ paneId: pane.paneId, status: 0 }]);
    });

    test("gets the user's ENV, whose file only the shell runs, and no ignored signal", async () => {
      const { home, env, events, spawn, shows, text } = await startEngine(kind);
      writeFileSync(env.ENV, "echo sourced; PS1='ready> '\n");
      const script = 'echo "<$ENV>"; kill -TERM $$; echo survived';
      const pane = await spawn({ argv: ["sh", "-c", script], thenShell: true });
      await shows(pane, "ready>");
      expect((await text(pane)).match(/<.*>|sourced|survived/g)).toEqual([
        `<${env.ENV}>`,
        "sourced",
      ]);
      await expect.poll(() => events.commandEnded).toEqual([{ paneId: pane.paneId, status: 143 }]);
      expect(readdirSync(home).filter((name) => name.includes("history"))).toEqual([]);
    });

    test("says why when it cannot be found", async () => {
      const { events, spawn, shows } = await startEngine(kind);
      const pane = await spawn({ argv: ["exit"], thenShell: true, failureNotice: "Not resumed." });
      await shows(pane, /not found\nNot resumed\.\nready>/);
      await expect.poll(() => events.commandEnded).toEqual([{ paneId: pane.paneId, status: 127 }]);
    });

    test("leaves a usable terminal when it crashes", async () => {
      const { engine, spawn, shows } = await startEngine(kind);
      const script = 'stty raw -echo; printf "\\033[?1049h\\033]2;busy\\007"; kill -9 $$';
      const pane = await spawn({ argv: ["sh", "-c", script], thenShell: true });
      await shows(pane, "ready>");
      await engine.terminal(pane.paneId).sendText("echo $((6 * 7))\r");
      await shows(pane, "echo $((6 * 7))\n42");
      expect((await engine.terminal(pane.paneId).screen()).title).toBe("");
    });
  });

  describe("input", () => {
    test("text, pastes and keys arrive exactly and in order", async () => {
      const { engine, recorder } = await startEngine(kind);
      const pane = await recorder();
      await Promise.all([
        engine
          .terminal(pane.paneId)
          .type({ keys: ["up", "ctrl+space", "shift+enter", "shift+tab", "f1", "é"] }),
        engine.terminal(pane.paneId).sendText(`-${AWKWARD}\n\x1b[A\0`),
        engine.terminal(pane.paneId).sendText(""),
        engine.terminal(pane.paneId).type({ text: "a\nb" }),
        engine.terminal(pane.paneId).type({ keys: ["enter"] }),
      ]);
      await received(pane).toBe(`\x1b[A\0\x1b[13;2u\x1b[Z\x1bOPé-${AWKWARD}\n\x1b[A\0a\nb\r`);
    });

    test("follows the modes that the program asked for", async () => {
      const { engine, recorder } = await startEngine(kind);
      const pane = await recorder("\x1b[?2004h\x1b[?1h");
      await engine.terminal(pane.paneId).type({ text: "one\x1b[201~\ntwo\x1b\0\x1b[201~" });
      await engine.terminal(pane.paneId).type({ keys: ["up"] });
      await received(pane).toBe("\x1b[200~one[201~\ntwo[201~\x1b[201~\x1bOA");
    });

    test("sends nothing if a key is unknown", async () => {
      const { engine, recorder } = await startEngine(kind);
      const pane = await recorder();
      const sending = engine.terminal(pane.paneId).type({ text: "t", keys: ["a", "hyper+q"] });
      await expect(sending).rejects.toMatchObject({ code: "invalid_key" });
      await engine.terminal(pane.paneId).type({ keys: ["b"] });
      await received(pane).toBe("b");
    });

    test("delivers a large paste whole, also while another pane reads nothing", async () => {
      const { engine, recorder, spawn, shows } = await startEngine(kind);
      const deaf = await spawn({ argv: ["sh", "-c", "stty raw -echo; echo deaf; sleep 600"] });
      await shows(deaf, "deaf");
      const pane = await recorder();
      const large = "0123456é\n".repeat(30_000);
      await engine.terminal(deaf.paneId).type({ text: large });
      await engine.terminal(pane.paneId).type({ text: large });
      await expect.poll(() => readFileSync(pane.file, "utf8") === large).toBe(true);
    });

    test("answers a terminal query once", async () => {
      const { engine, recorder } = await startEngine(kind);
      const pane = await recorder("\x1b[3;5H\x1b[6n");
      await engine.terminal(pane.paneId).sendText(".");
      await received(pane).toBe("\x1b[3;5R.");
    });
  });

  describe("reading", () => {
    test("tells the screen from scrollback, and joins wrapped rows on request", async () => {
      const { engine, printer, shows } = await startEngine(kind, {
        size: { columns: 40, rows: 10 },
      });
      const numbers = Array.from({ length: 100 }, (_, index) => `line ${index}`);
      const long = `${"x".repeat(39)} ${"y".repeat(10)}`;
      const pane = await printer(`${numbers.join("\n")}\n${long}\nend\n`);
      await shows(pane, "end");
      const read = (request) => engine.terminal(pane.paneId).read(request);
      expect(await read({ source: "recent", lines: 3 })).toBe(
        `${"x".repeat(39)}\n${"y".repeat(10)}\nend`,
      );
      expect(await read({ source: "recent_unwrapped", lines: 3 })).toBe(`line 99\n${long}\nend`);
      expect((await read({ source: "recent" })).split("\n")).toHaveLength(80);
      expect(await read({ source: "recent", lines: 5000 })).toMatch(/^line 0\n/);
      expect(await read({ source: "recent", lines: 0 })).toBe("");
      expect(await read({ source: "visible" })).toMatch(/^line 9\d\n[\s\S]*\nend$/);
      expect(await read({ source: "detection" })).toBe(
        (await engine.terminal(pane.paneId).screen()).text,
      );
    });

    test("keeps colours only when asked", async () => {
      const { engine, printer, shows } = await startEngine(kind);
      const pane = await printer("\x1b[31mred\x1b[0m \x1b[38;2;1;2;3m日本🙂\x1b[0m end");
      await shows(pane, "red 日本🙂 end");
      const styled = await engine.terminal(pane.paneId).read({ source: "visible", format: "ansi" });
      expect(styled).toContain("\x1b[31mred");
      expect(styled).toContain("\x1b[38;2;1;2;3m日本🙂");
    });

    test("gives the title and progress, and says when they change", async () => {
      const { engine, events, spawn, shows } = await startEngine(kind);
      const script = 'stty -echo; echo "%end 1 1 1"; read _; printf %s "$0"; exec cat';
      const osc = "\x1b]0;✳ busy #1\x07\x1b]9;4;3\x1b\\\x1b]9;a notification\x07";
      const pane = await spawn({ argv: ["sh", "-c", script, osc] });
      await shows(pane, "%end");
      events.output.length = 0;
      await engine.terminal(pane.paneId).type({ keys: ["enter"] });
      await expect.poll(() => events.output).toContain(pane.paneId);
      await expect
        .poll(() => engine.terminal(pane.paneId).screen())
        .toEqual({ text: "%end 1 1 1", title: "✳ busy #1", progress: "4;3" });
    });

    test("gets past every sequence with a huge count", async () => {
      const { printer, shows } = await startEngine(kind);
      const finals = Array.from({ length: 63 }, (_, index) => String.fromCharCode(64 + index));
      const forms = (final) =>
        ["#", "?#", "# ", "#'", "#;#"].map((form) => `\x1b[Hx\x1b[${form}${final}`);
      const output = finals.flatMap(forms).join("").replaceAll("#", "2000000000");
      await shows(await printer(`${output}\x1bcthe end`), "the end");
    });

    test("serves other panes while one floods", async () => {
      const { engine, events, spawn, shows } = await startEngine(kind);
      const flood = await spawn({ argv: ["yes"], workspaceId: "w2" });
      const pane = await spawn();
      await shows(flood, "y\ny");
      await shows(pane, "ready>");
      events.output.length = 0;
      await engine.terminal(pane.paneId).sendText("echo $((6 * 7))\r");
      await shows(pane, "42");
      await expect.poll(() => events.output).toContain(pane.paneId);
      await expect.poll(() => events.output).toContain(flood.paneId);
    });
  });
});
