import { basename } from "node:path";
import type { ProcessSource, ProcessTable, Program } from "./process-table.js";
import { realPathsOf, splitCommand } from "./program-paths.js";
import * as psOutput from "./ps-output.js";
import { macosTools, type SystemTools, sharedRuns } from "./system-tools.js";

/** For so long, a listing of every process says which command a pid runs, for its environment. */
const RECENT_MS = 1000;

/** What is asked of a process once, and again only when its command changes. */
interface Known {
  /** Absent if it changed while it was read. */
  command: string | undefined;
  startTime: string;
  environment: readonly string[];
  program?: Promise<Program>;
}

/** macOS, which has no `/proc`. Each question costs a run of `ps` or `lsof`, so panes share them. */
export function psSource(tools: SystemTools = macosTools): ProcessSource {
  const known = new Map<number, Known>();
  let recent: { rows: Map<number, psOutput.PsRow>; until: number } | undefined;

  /** Every listing has a row, so an empty one is a failure and says of no process that it is gone. */
  async function ps(...args: string[]): Promise<string> {
    const output = await tools.ps(["-ww", ...args]);
    if (output === "") throw new Error("ps printed nothing");
    return output;
  }
  /** Without `-x`, a few processes take as long as all. One pid that cannot be fails the whole run. */
  const only = (pids: number[]): string[] => [
    "-x",
    "-p",
    [process.pid, ...pids.filter(tools.exists)].join(),
  ];

  const listAll = sharedRuns(async () => {
    const rows = psOutput.parseRows(await ps("-A", "-o", psOutput.ROW_COLUMNS));
    for (const pid of known.keys()) if (!rows.has(pid)) known.delete(pid);
    recent = { rows, until: performance.now() + RECENT_MS };
    return rows;
  });
  const listSome = sharedRuns(async (pids) =>
    psOutput.parseRows(await ps(...only(pids), "-o", psOutput.ROW_COLUMNS)),
  );
  const listStarts = sharedRuns(async (pids) =>
    psOutput.parseStarts(await ps(...only(pids), "-E", "-o", psOutput.START_COLUMNS)),
  );
  const listDirectories = sharedRuns(async (pids) =>
    psOutput.parseDirectories(await tools.lsof(["-a", "-p", pids.join(), "-d", "cwd", "-Fn"])),
  );

  const row = async (pid: number): Promise<psOutput.PsRow | undefined> =>
    (await listSome(pid)).get(pid);
  // Without a directory, a pane can still be followed.
  const cwd = async (pid: number): Promise<string | undefined> =>
    (await listDirectories(pid).catch(() => undefined))?.get(pid);

  async function learn({ pid, command }: psOutput.PsRow): Promise<Known | undefined> {
    if (known.get(pid)?.command === command) return known.get(pid);
    const start = (await listStarts(pid)).get(pid);
    if (!start) return undefined;
    const { startTime, line } = start;
    const before = known.get(pid)?.startTime === startTime ? known.get(pid) : undefined;
    if (before?.command === command) return before;
    const shown = psOutput.environmentAfter(command, line);
    // `ps` shows none once a process has renamed itself, so what it showed before is kept.
    const environment = shown?.length ? shown : (before?.environment ?? []);
    known.set(pid, { command: shown && command, startTime, environment });
    return known.get(pid);
  }

  async function learnOf(pid: number): Promise<Known | undefined> {
    const listed = recent && performance.now() < recent.until ? recent.rows.get(pid) : undefined;
    const found = listed ?? (await row(pid));
    return found && learn(found);
  }

  async function readProgram({ pid, command }: psOutput.PsRow): Promise<Program> {
    const name = psOutput.nameOfUnread(command);
    if (name !== undefined) return { argv: [name], argvIs: "unread" };
    let asked: Promise<string | undefined> | undefined;
    const directory = (): Promise<string | undefined> => {
      asked ??= cwd(pid);
      return asked;
    };
    const argv = await splitCommand(command, directory);
    const realPaths = await realPathsOf({ argv }, directory);
    return { argv, argvIs: "split", comm: basename(argv[0] ?? ""), realPaths };
  }

  async function program(found: psOutput.PsRow | undefined): Promise<Program> {
    if (!found) return { argv: [""] };
    const facts = await learn(found);
    if (facts?.command !== found.command) return readProgram(found);
    facts.program ??= readProgram(found);
    return facts.program;
  }

  return {
    splitsArguments: true,
    costly: true,
    async table(): Promise<ProcessTable> {
      const listing = await listAll();
      const rows = [...listing.values()];
      return {
        row: (pid) => listing.get(pid),
        all: () => rows,
        children: (pid) => rows.filter(({ parentPid }) => parentPid === pid),
        program: (pid) => program(listing.get(pid)),
      };
    },
    row,
    environment: async (pid) => (await learnOf(pid))?.environment ?? [],
    startTime: async (pid) => (await learnOf(pid))?.startTime,
    startedAt: async (pid) => Date.parse(`${(await learnOf(pid))?.startTime} UTC`) || undefined,
    cwd,
  };
}
