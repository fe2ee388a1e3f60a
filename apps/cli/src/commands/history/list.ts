import type { HistoryEntry } from "@nagi/protocol/client";
import { type HistoryQuery, listHistory } from "@nagi/server/history";
import truncate from "cli-truncate";
import type { Command } from "commander";
import { colors } from "../../output/colors.js";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { timeSince } from "../../output/time.js";
import { loadAdapters } from "../../registry.js";
import { pathsFor, requestId, showable, wantsJson } from "../request.js";
import { type Columns, shortPath, table } from "../views/layout.js";

/** These columns leave the rest of the line to the topic. */
const WIDTH = { name: 16, directory: 24, branch: 16 };

const COLUMNS: Columns<HistoryEntry> = {
  ID: ({ short_id }) => short_id,
  ACTIVE: ({ state, active_at_ms }) =>
    state === "running"
      ? { text: "running", paint: colors.green }
      : `${timeSince(active_at_ms)} ago`,
  AGENT: ({ agent, profile }) => (profile ? `${agent}@${profile}` : agent),
  NAME: ({ name = "" }) => truncate(printable(name), WIDTH.name),
  DIRECTORY: ({ cwd }) =>
    truncate(printable(shortPath(cwd)), WIDTH.directory, { position: "start" }),
  BRANCH: ({ branch = "" }) => truncate(printable(branch), WIDTH.branch),
  TOPIC: ({ topic }) => topic,
};

/** Reads the files itself, so it needs no server and starts none. */
export async function list(command: Command, query: HistoryQuery): Promise<void> {
  const conversations = await listHistory(query, {
    paths: pathsFor(command),
    adapters: await loadAdapters(),
    env: process.env,
    warn: (message) => complain(`Warning: ${message}`),
  }).catch((error: unknown) => {
    throw showable(command, error);
  });
  if (wantsJson(command)) {
    return printJson({ id: requestId(command), result: { type: "history_list", conversations } });
  }
  const none =
    query.agent || query.words?.length ? "No conversation fits.\n" : "The history is empty.\n";
  process.stdout.write(conversations.length > 0 ? table(conversations, COLUMNS) : none);
}
