import type { NagiPaths } from "@nagi/protocol";
import { endLeftovers } from "./conversations/leftovers.js";
import { readLivePanes } from "./conversations/live-file.js";
import { ProcessInspector } from "./process/inspector.js";
import { killByPidFile } from "./process/pid-file.js";
import { stateFiles } from "./support/folders.js";
import { Log } from "./support/log.js";
import { endTmuxPanes, runningTmux } from "./terminals/tmux/tmux-program.js";

/** A session's processes, as its files name them. None of this needs a server that answers. */
export interface SessionProcesses {
  /** Whether any pane still runs, as those in tmux do after their server crashed. */
  hasPanes(): Promise<boolean>;
  /** Whether the calling process was started in one of its panes. */
  holdsCaller(): Promise<boolean>;
  /** For a server that hangs. False if its process cannot be found or killed. */
  killServer(): Promise<boolean>;
  /** Ends what still runs in its panes, once the server has gone. */
  endPanes(): Promise<void>;
}

export function sessionProcesses(paths: NagiPaths): SessionProcesses {
  const { engine: directory, live, pid: pidFile } = stateFiles(paths);
  const inspector = new ProcessInspector();
  return {
    async hasPanes(): Promise<boolean> {
      for (const { startTimes = {} } of await readLivePanes(live)) {
        for (const [pid, startTime] of Object.entries(startTimes)) {
          if (await inspector.stillRuns(Number(pid), startTime)) return true;
        }
      }
      return (await runningTmux(directory, {})) !== undefined;
    },
    async holdsCaller(): Promise<boolean> {
      const ancestors = await inspector.withAncestors(process.pid);
      const panes = await readLivePanes(live);
      return panes.some((pane) => ancestors.some(({ pid }) => pid === pane.pid));
    },
    killServer: () => killByPidFile(pidFile, inspector),
    async endPanes(): Promise<void> {
      await endTmuxPanes({ directory });
      const panes = await readLivePanes(live);
      const context = { inspector, log: new Log(paths.logFile), socketPath: paths.socketPath };
      await endLeftovers(
        context,
        panes,
        panes.map(({ id }) => id),
      );
    },
  };
}
