import type { Ancestor } from "@nagi/protocol";

/**
 * A drop file is named `<pane id>.<pid>`, and holds one event for each time that pid was a hook.
 * An event is four fields, each ended by NUL, which neither JSON nor a variable can hold:
 *
 *     nagi1 <agent> \n NAME=value ...   the variables that the table reads, one a line
 *     <processes>                       lines of /proc/<pid>/stat, or a pid and a `ps` table
 *     <payload>                         the hook's standard input
 *     end
 */
export const DROP_FORMAT = "nagi1";

/** With this many events waiting, hooks write no more. */
export const MAX_DROP_FILES = 4096;

const MAX_ANCESTORS = 32;
const PROC_LINE = /^(?<pid>\d+) \((?<name>.*)\) \S+ (?<ppid>\d+) (?<pgid>\d+) /;
const PS_LINE = /^ *(?<pid>\d+) +(?<ppid>\d+) +(?<pgid>\d+) +(?<name>.*?) *$/;

export interface DroppedEvent {
  agent: string;
  env: Record<string, string>;
  /** Present if the hook recorded them. */
  ancestors?: Ancestor[];
  payload: string;
}

/** Hooks use only the folder beside their socket, so a variable inherited from another host is harmless. */
export function dropFolderOf(socketPath: string): string {
  return `${socketPath}.drop`;
}

/** The pane that a drop file's name claims. */
export function paneOfDropFile(name: string): string | undefined {
  return /^(.+)\.\d+$/.exec(name)?.[1];
}

function parseAncestors(text: string): Ancestor[] | undefined {
  const [start, ...lines] = text.split("\n");
  const processes = new Map<string | undefined, Record<string, string>>();
  for (const line of lines) {
    const fields = (PROC_LINE.exec(line) ?? PS_LINE.exec(line))?.groups;
    if (fields) processes.set(fields.pid, fields);
  }
  const ancestors: Ancestor[] = [];
  for (
    let next = processes.get(start);
    next && next.pid !== "0" && ancestors.length < MAX_ANCESTORS;
    next = processes.get(next.ppid)
  ) {
    ancestors.push({ pid: Number(next.pid), pgid: Number(next.pgid), name: next.name });
  }
  return ancestors.length > 0 ? ancestors : undefined;
}

/** The events in a drop file, and whether its last one is whole. Unreadable parts are skipped. */
export function parseDropFile(text: string): { events: DroppedEvent[]; complete: boolean } {
  const fields = text.split("\0");
  const events: DroppedEvent[] = [];
  for (let index = 0; index + 4 < fields.length; index++) {
    const [header = "", processes = "", payload = "", end] = fields.slice(index, index + 4);
    if (end !== "end" || !header.startsWith(`${DROP_FORMAT} `)) continue;
    const [title = "", ...variables] = header.split("\n");
    events.push({
      agent: title.slice(DROP_FORMAT.length + 1),
      env: Object.fromEntries(variables.map((line) => line.split(/=(.*)/, 2))),
      ancestors: parseAncestors(processes),
      payload,
    });
  }
  return { events, complete: text.endsWith("\0end\0") };
}
