import { type HistoryQuery, listHistory } from "@nagi/server/history";
import type { Command } from "commander";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { loadAdapters } from "../../registry.js";
import { pathsFor, requestId, showable, wantsJson } from "../request.js";
import { viewHistory } from "../views/history.js";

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
  process.stdout.write(conversations.length > 0 ? viewHistory(conversations) : none);
}
