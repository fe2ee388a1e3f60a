// Outside a pane no variable leads to a server. One that watches for such agents says so in a file.

/** In Nagi's state folder, while watching is on. Hooks outside a pane drop their events there. */
export const OUTSIDE_FOLDER = "outside";

/**
 * In that folder, while a server watches. Its first line has the server's pid, and the descriptor by
 * which the server holds the file open: that shows it to be alive. Its second is the socket's path.
 */
export const WATCHER_FILE = ".watcher";

/** What stands in place of a pane's id, before the pid of the process that reports. */
export const OUTSIDE_PREFIX = "pid:";

/** The process that sent a report from outside a pane, going by its `pane_id`. */
export function outsideSender(paneId: string): number | undefined {
  const digits = paneId.startsWith(OUTSIDE_PREFIX) ? paneId.slice(OUTSIDE_PREFIX.length) : "";
  return /^[1-9]\d{0,8}$/.test(digits) ? Number(digits) : undefined;
}
