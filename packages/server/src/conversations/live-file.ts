import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { AGENT_STATES, AGENT_STATUSES } from "@nagi/protocol";
import * as v from "valibot";
import { launchSchema } from "../model/launch.js";
import type { TrackedState } from "../model/tracked-state.js";
import { programName } from "./launchers.js";

const pid = v.pipe(v.number(), v.integer(), v.minValue(2));
const flag = v.optional(v.boolean());

export const livePaneSchema = v.object({
  id: v.string(),
  pid,
  statusSince: v.number(),
  /** By pid. The first release did not save them. */
  startTimes: v.optional(v.record(v.string(), v.string())),
  /** The name of the launcher that Nagi started in it, for an agent that has yet to show. */
  launcher: v.optional(v.string()),
  state: v.object({
    run: v.optional(
      v.object({
        pid,
        agent: v.string(),
        hidden: flag,
        wrapped: flag,
        resumed: flag,
        hookParent: v.optional(v.number()),
        launch: v.optional(launchSchema),
      }),
    ),
    reporter: v.optional(
      v.object({
        source: v.string(),
        agent: v.string(),
        official: v.boolean(),
        known: v.boolean(),
        state: v.picklist(AGENT_STATES),
      }),
    ),
    screen: v.optional(
      v.object({
        state: v.picklist(AGENT_STATES),
        visible: v.boolean(),
        newerThanReport: v.boolean(),
      }),
    ),
    shown: v.object({ agent: v.optional(v.string()), status: v.picklist(AGENT_STATUSES) }),
    sessionConfirmed: v.boolean(),
    resuming: v.boolean(),
    refusedSessions: v.array(v.string()),
  }),
});

/** What holds for a pane only as long as its processes live, for a server that adopts them. */
export type LivePane = v.InferOutput<typeof livePaneSchema>;

/** Reads a list of what was running. A file that is missing or damaged lists nothing. */
export async function readLiveList<Entry>(
  file: string,
  entry: v.GenericSchema<unknown, Entry>,
): Promise<Entry[]> {
  try {
    return v.parse(v.array(entry), JSON.parse(await readFile(file, "utf8")));
  } catch {
    return [];
  }
}

/** Without the file, adopted panes start as `unknown`. */
export function readLivePanes(file: string): Promise<LivePane[]> {
  return readLiveList(file, livePaneSchema);
}

export function describeLivePane(agent: {
  id: string;
  rootPid: number;
  state: TrackedState;
}): LivePane {
  const { id, rootPid: pid, state } = agent;
  const { run, screen, shown, resuming, statusSince } = state;
  // What an agent says is never saved.
  const reporter = state.reporter && { ...state.reporter, message: undefined };
  const { startTimes, started } = state.facts;
  const named = {
    sessionConfirmed: state.confirmed,
    refusedSessions: [...state.refusedConversations],
  };
  const launcher = started?.launcher && programName(started.launcher);
  return {
    id,
    pid,
    statusSince,
    startTimes,
    launcher,
    state: { run, reporter, screen, shown, resuming, ...named },
  };
}

/** The part of an agent's state that was saved. */
export function knownState({ state, statusSince }: LivePane): Partial<TrackedState> {
  const { sessionConfirmed: confirmed, refusedSessions: refusedConversations, ...rest } = state;
  const run = state.run && { ...state.run, since: -Infinity };
  return { ...rest, confirmed, refusedConversations, statusSince, run, job: run };
}

/** Not flushed: a power cut ends the processes that it describes. */
export async function writeLivePanes(file: string, panes: readonly LivePane[]): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(`${file}.new`, JSON.stringify(panes), { mode: 0o600 });
  await rename(`${file}.new`, file);
}
