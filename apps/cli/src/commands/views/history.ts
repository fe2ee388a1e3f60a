import type { HistoryEntry } from "@nagi/protocol/client";
import { colors } from "../../output/colors.js";
import { shortCell } from "../../output/table.js";
import { timeSince } from "../../output/time.js";
import { clipStart, span } from "../../ui/text.js";
import { type Columns, shortPath, table } from "./layout.js";

/** These columns leave the rest of the line to the topic. */
const WIDTH = { name: 16, directory: 24, branch: 16 };

const COLUMNS: Columns<HistoryEntry> = {
  ID: ({ short_id }) => short_id,
  ACTIVE: ({ state, active_at_ms }) =>
    state === "running"
      ? { text: "running", paint: colors.green }
      : `${timeSince(active_at_ms)} ago`,
  AGENT: ({ agent, profile }) => (profile ? `${agent}@${profile}` : agent),
  NAME: ({ name = "" }) => shortCell(name, WIDTH.name),
  DIRECTORY: ({ cwd }) => clipStart(span(shortPath(cwd)), WIDTH.directory).text,
  BRANCH: ({ branch = "" }) => shortCell(branch, WIDTH.branch),
  TOPIC: ({ topic }) => topic,
};

export function viewHistory(conversations: readonly HistoryEntry[]): string {
  return table(conversations, COLUMNS);
}
