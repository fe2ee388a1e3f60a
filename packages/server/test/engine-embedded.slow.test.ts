import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { startKeeper } from "../src/terminals/embedded/keeper-process.js";
import { inspector, parentsOf, startEngine } from "./engine-harness.js";
import { emulator } from "./user-terminal.js";

const received = (pane) => expect.poll(() => readFileSync(pane.file, "utf8"));
const keeperOf = async ({ pid }) => (await parentsOf(pid))[0];

async function attach(engine, pane, size = { columns: 120, rows: 40 }) {
  const user = { ...emulator(size.columns, size.rows), sent: "", full: false, ended: false };
  user.session = (await engine.attach(pane.paneId)).open(size, {
    write(data) {
      user.sent += data;
      user.terminal.write(data);
      return !user.full;
    },
    end() {
      user.ended = true;
    },
  });
  user.terminal.onData((data) => user.session.input(data));
  return user;
}

describe("the embedded engine", () => {
  test("loses no output when a program exits right after printing", async () => {
    const { lastWords, spawn } = await startEngine("embedded");
    for (let round = 0; round < 3; round++) {
      const { paneId } = await spawn({ argv: ["seq", "40000"] });
      await expect.poll(() => lastWords.has(paneId)).toBe(true);
      expect(await lastWords.get(paneId)).toMatch(/\n39999\n40000$/);
    }
  });

  test("bounds scrollback", async () => {
    const { engine, spawn, shows } = await startEngine("embedded");
    const pane = await spawn({ argv: ["sh", "-c", "seq 5000; cat"] });
    await shows(pane, "5000");
    expect(await engine.terminal(pane.paneId).read({ source: "recent", lines: 5000 })).toMatch(
      /^4001\n/,
    );
  });

  test("says that all is lost when the terminals' process is killed, and not that a pane exited", async () => {
    const { engine, events, spawn, text } = await startEngine("embedded");
    const pane = await spawn({ argv: ["cat"] });
    const user = await attach(engine, pane);
    process.kill(await keeperOf(pane), "SIGKILL");
    await expect.poll(() => events.lost).toEqual(["the terminals' process ended (SIGKILL)"]);
    expect([events.exited, user.ended]).toEqual([[], true]);
    await expect(text(pane)).rejects.toMatchObject({ code: "pane_not_found" });
    await expect.poll(() => inspector.state(pane.pid)).toBe("gone");
  });

  test("cuts a count only where the screen could show no more", async () => {
    const { printer, shows, text } = await startEngine("embedded", {
      size: { columns: 40, rows: 10 },
    });
    const pane = await printer("gone\x1b[999999999S\x1b[Hx\x1b[99b\n\x1b[2Iend");
    await shows(pane, "end");
    expect(await text(pane)).toBe(`${"x".repeat(100)}\n${" ".repeat(16)}end`);
  });

  test("gets past repeats of a character with very many marks", async () => {
    const { printer, shows } = await startEngine("embedded", {
      size: { columns: 1000, rows: 200 },
    });
    await shows(await printer(`x${"\u0301".repeat(20_000)}\x1b[999999999b\x1bcthe end`), "the end");
  });

  test("says why its process cannot be started", async () => {
    const { execPath } = process;
    onTestFinished(() => void Object.assign(process, { execPath }));
    process.execPath = "/dev/null";
    await expect(startEngine("embedded")).rejects.toThrow(/terminals.*dev\/null EACCES/);
  });

  test("hears from its process why the pty module cannot be loaded", async () => {
    const { keeper, kill } = startKeeper({});
    onTestFinished(kill);
    await expect(keeper.load("/no/such/pty.js")).rejects.toThrow(/Cannot find.*pty\.js/);
  });

  test("leaves no process of its own when it stops", async () => {
    const { engine, events, spawn } = await startEngine("embedded");
    const keeper = await keeperOf(await spawn());
    await engine.stop("keep");
    expect([await inspector.state(keeper), events.lost]).toEqual(["gone", []]);
  });

  test.runIf(process.platform === "linux")("gives a pane no other pane's pty", async () => {
    const { spawn, shows, text } = await startEngine("embedded");
    await spawn();
    const pane = await spawn({ argv: ["sh", "-c", "ls -l /proc/$$/fd; echo listed; cat"] });
    await shows(pane, "listed");
    expect(await text(pane)).not.toContain("ptmx");
  });
});

describe("attaching a terminal", () => {
  test("repaints the screen, the cursor and the modes", async () => {
    const { engine, printer, shows } = await startEngine("embedded");
    const modes = [
      "\x1b[?2004h",
      "\x1b[?1h",
      "\x1b[?1002h",
      "\x1b[?1006h",
      "\x1b[?25l",
      "\x1b[>1u",
      "\x1b[>4;2m",
      "\x1b[2;20r",
    ];
    const pane = await printer(
      `below\x1b[?1049h${modes.join("")}\x1b[>5u\x1b[<u\x1b[4;3H\x1b[32m日本 top\x1b[9;7H`,
    );
    await shows(pane, "top");
    const user = await attach(engine, pane);
    await user.shows(/^\n\n\n {2}日本 top$/);
    expect(user.text("ansi")).toContain("\x1b[32m日本");
    expect(user.terminal.buffer.active).toMatchObject({
      type: "alternate",
      cursorX: 6,
      cursorY: 8,
    });
    for (const mode of modes) expect(user.sent).toContain(mode);
    expect(user.sent).not.toContain("\x1b[>5u");
  });

  test("passes input and size on, and says what is viewed", async () => {
    const { engine, events, spawn } = await startEngine("embedded");
    const pane = await spawn();
    const user = await attach(engine, pane, { columns: 90, rows: 20 });
    await user.shows("ready>");
    user.session.input("stty size\r");
    await user.shows("20 90");
    user.session.resize({ columns: 70, rows: 15 });
    user.session.resize({ columns: 0, rows: 0 });
    user.session.input("stty size\r");
    await user.shows("15 70");
    user.session.input("\x1b[O");
    user.session.input("\x1b[I");
    user.session.detach();
    expect(events.viewed).toEqual([[pane.paneId], [], [pane.paneId], []]);
  });

  test("a terminal that has lost the focus is not viewed again by answering a query", async () => {
    const { engine, events, spawn } = await startEngine("embedded");
    const pane = await spawn({ argv: ["cat"] });
    const user = await attach(engine, pane);
    for (const input of ["\x1b[O\x1b[1;1R", "\x1b[5;1R", "\x1b[<35;1;1M"])
      user.session.input(input);
    expect(events.viewed).toEqual([[pane.paneId], []]);
    user.session.input("x");
    expect(events.viewed.at(-1)).toEqual([pane.paneId]);
  });

  test("a query is answered once, by the attached terminal", async () => {
    const { engine, home, spawn } = await startEngine("embedded");
    const file = `${home}/answers`;
    const script =
      ': >"$0"; echo waiting; read _; stty raw -echo; printf "\\033[5nasked"; exec cat >"$0"';
    const user = await attach(engine, await spawn({ argv: ["sh", "-c", script, file] }));
    await user.shows("waiting");
    user.session.input("\r");
    await user.shows("asked");
    user.session.input(".");
    await received({ file }).toBe("\x1b[0n.");
  });

  test("a slow terminal skips output, holds nothing up, and gets a repaint", async () => {
    const { engine, spawn, shows } = await startEngine("embedded");
    const pane = await spawn();
    const user = await attach(engine, pane);
    await user.shows("ready>");
    user.full = true;
    user.session.input("seq 300000\r");
    await shows(pane, /\n300000\nready>/);
    expect(user.sent).not.toContain("299999");
    user.full = false;
    user.session.drained();
    await user.shows(/299999\n300000\nready>$/);
  });

  test("a second terminal takes over, and is let go when the pane ends", async () => {
    const { engine, spawn } = await startEngine("embedded");
    const pane = await spawn();
    const [first, second] = [await attach(engine, pane), await attach(engine, pane)];
    expect([first.ended, second.ended]).toEqual([true, false]);
    first.session.detach();
    second.session.input("exit\r");
    await expect.poll(() => second.ended).toBe(true);
  });
});
