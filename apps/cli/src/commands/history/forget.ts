import { forgetHistory } from "@nagi/server/history";
import type { Command } from "commander";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { clientFor, pathsFor, requestId, showable, wantsJson } from "../request.js";

/** @param id Without one, every conversation. */
export async function forget(command: Command, id: string | undefined): Promise<void> {
  const count = await forgetAnywhere(command, id).catch((error: unknown) => {
    throw showable(command, error);
  });
  if (wantsJson(command))
    printJson({ id: requestId(command), result: { type: "history_forgotten", count } });
  else process.stdout.write(`Forgot ${count} ${count === 1 ? "conversation" : "conversations"}.\n`);
}

/** A server that runs does it, since it also has rows to take away. */
async function forgetAnywhere(command: Command, id: string | undefined): Promise<number> {
  try {
    return (await clientFor(command).request("history.forget", { id, all: id === undefined }))
      .count;
  } catch (error) {
    if (Object(error).code !== "no_server") throw error;
  }
  const warn = (message: string): void => complain(`Warning: ${message}`);
  return forgetHistory(id === undefined ? "all" : { id }, { paths: pathsFor(command), warn });
}
