import { join } from "node:path";
import { ApiError, parseId } from "@nagi/protocol";
import type { Conversation } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { plainText } from "../support/plain-text.js";
import { codeOf } from "../support/server-error.js";
import { recordKey } from "./history-format.js";
import { isRunning } from "./history-search.js";
import type { HistoryStore } from "./history-store.js";

/** The lock of a server that was killed is taken over within the retries. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 5000,
  retries: { retries: 100, factor: 1, minTimeout: 100 },
  onCompromised: (): void => undefined,
};

/** Where another session, or an agent outside the panes, runs this conversation, as the end of a sentence. */
export async function openElsewhere(
  store: HistoryStore,
  inspector: ProcessInspector,
  conversation: Conversation,
): Promise<string | undefined> {
  const record = store.read(recordKey(conversation));
  if (!record) return undefined;
  const isOutside = parseId(record.pane_id) === undefined;
  if ((record.session === store.session && !isOutside) || !(await isRunning(record, inspector)))
    return undefined;
  if (isOutside) return `the process ${record.process?.pid}, outside Nagi's panes`;
  const [session, pane] = [record.session ?? "default", record.pane_id].map((text) =>
    plainText(text),
  );
  return `pane ${pane} of the session ${session}`;
}

/**
 * Runs `open` unless another session has the conversation, and keeps those from opening it meanwhile.
 * @throws ApiError
 */
export async function whileClaimed<Value>(
  store: HistoryStore,
  inspector: ProcessInspector,
  conversation: Conversation,
  open: () => Promise<Value>,
): Promise<Value> {
  const key = recordKey(conversation);
  // Others can resume only what is in the history.
  if (!store.read(key)) return open();
  // Loading it patches `fs` and `process`, which importing this package must not do.
  const { default: lockfile } = await import("proper-lockfile");
  const unlock = await lockfile
    .lock(join(store.folder, key), LOCK_OPTIONS)
    .catch((error: unknown) => {
      if (codeOf(error) === "ELOCKED")
        throw new ApiError(
          "conversation_open_elsewhere",
          "another session is opening the conversation",
        );
      // A history that cannot be written must not keep a conversation closed.
      return undefined;
    });
  try {
    const where = await openElsewhere(store, inspector, conversation);
    if (where)
      throw new ApiError("conversation_open_elsewhere", `the conversation is open in ${where}`);
    return await open();
  } finally {
    await unlock?.().catch(() => undefined);
  }
}
