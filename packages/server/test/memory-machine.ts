import { setTimeout as realSleep } from "node:timers/promises";
import { parse } from "shell-quote";
import { ProcessInspector } from "../src/process/inspector.js";
import { sleep } from "../src/support/clock.js";
import { MemoryEngine } from "../src/terminals/memory/memory-engine.js";
import { manualClock } from "./manual-clock.js";

/** The clock moves this far for each turn of the event loop, however busy the machine is. */
const STEP_MS = 25;

/**
 * Terminals, processes and time in memory. In each terminal it plays a shell, `cat`, and the
 * stand-in agents, which know `show`, `sleep`, `echo` and `exit`.
 * @param onStart Told of each agent that starts.
 */
export function memoryMachine(agents, onStart) {
  const clock = manualClock();
  const running = { state: "running", busy: false };
  const rows = new Map([[process.pid, { ...running, pid: process.pid, session: "" }]]);
  let nextPid = 6_000_000;

  function addProcess(pane, pid, parentPid, argv) {
    const ids = { pid, parentPid, pgid: pid, foregroundPgid: pid, session: `${pane.pid}` };
    rows.set(pid, { ...running, ...ids, comm: argv[0], argv, pane });
    return rows.get(pid);
  }

  function play(engine, pane) {
    const { paneId } = pane;
    const shell = addProcess(pane, pane.pid, 1, ["sh"]);
    const show = (text) => engine.draw(paneId, { text });
    const print = (line) => show(`${pane.screen.text}\n${line}`.trim());
    let job: { pid: number; comm: string };
    let isCommand = pane.argv !== undefined;

    function start(argv) {
      job = addProcess(pane, nextPid++, pane.pid, argv);
      shell.foregroundPgid = job.pid;
      if (!agents.includes(argv[0])) return;
      onStart(paneId, { pid: job.pid, cwd: pane.cwd, args: argv.slice(1).join(" ") });
      show("at rest");
    }

    function backToShell(message = "") {
      shell.foregroundPgid = shell.pid;
      print(`${message}\nready>`);
    }

    async function run([command, ...args]) {
      const inShell = shell.foregroundPgid === shell.pid;
      if (!inShell && job.comm === "cat") print([command, ...args].join(" "));
      else if (command === "show") show(args[0]);
      else if (command === "sleep") await sleep(clock, args[0] * 1000);
      else if (command === "echo") print(args.join(" "));
      else if (command === "exit" && inShell) {
        engine.host.exited(paneId, { reason: "exited", status: 0 });
      } else if (command === "exit") {
        rows.delete(job.pid);
        backToShell();
        if (isCommand) engine.host.commandEnded(paneId, 0);
        isCommand = false;
      } else if (command === "fg") {
        shell.foregroundPgid = job.pid;
        print("");
      } else if (inShell && agents.includes(command)) start([command, ...args]);
      else if (command && command !== "true") print(`${command}: not found`);
    }

    // A restore has all but its first agent wait in a shell, whose script takes five words.
    if (pane.argv) start(pane.argv.slice(pane.argv[2]?.startsWith("sleep") ? 5 : 0));
    else print("ready>");
    let typed = "";
    async function take(text) {
      typed += text;
      if (typed.endsWith("\x1a")) backToShell("Stopped");
      else if (!typed.endsWith("\r")) return;
      const line = typed.slice(0, -1).replace("$((6 * 7))", "42");
      typed = "";
      for (const command of line.split(/[;\r]/)) await run(parse(command));
    }
    // A pane may be closed in the middle of a line.
    pane.onInput = (text) => void take(text).catch(() => undefined);
  }

  async function open() {
    const engine = new MemoryEngine();
    for (const method of ["spawn", "close", "stop"]) {
      const act = engine[method].bind(engine);
      engine[method] = async (request) => {
        const started = await act(request);
        // Processes end with their terminal.
        for (const { pid, pane } of all()) {
          if (pane && engine.panes.get(pane.paneId) !== pane) rows.delete(pid);
        }
        if (started) play(engine, started);
        return started;
      };
    }
    return engine;
  }

  const all = () => [...rows.values()];
  const inspector = new ProcessInspector({
    splitsArguments: false,
    costly: false,
    table: async () => ({
      all,
      row: (pid) => rows.get(pid),
      children: (pid) => all().filter(({ parentPid }) => parentPid === pid),
      program: async (pid) => ({ argv: rows.get(pid)?.argv ?? [""] }),
    }),
    row: async (pid) => rows.get(pid),
    environment: async () => [],
    startTime: async (pid) => `${pid}`,
    cwd: async (pid) => rows.get(pid)?.pane?.cwd,
  });

  /** Lets time pass until the promise has settled. */
  async function runUntil(end) {
    let ended = false;
    const stop = () => {
      ended = true;
    };
    end.then(stop, stop);
    while (!ended) await Promise.all([clock.advance(STEP_MS), realSleep(1)]);
  }

  return { clock, inspector, open, runUntil };
}
