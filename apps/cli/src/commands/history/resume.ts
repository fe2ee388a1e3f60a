import type { Hold } from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, UsageError } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { callerEnvironment } from "../origin.js";
import { pathsFor, printResult, request, requestId, wantsJson } from "../request.js";

export interface ResumeOptions {
  anyway?: boolean;
}

/** On a terminal it goes to the pane. Without one, or with `--json`, it prints the pane. */
export async function resume(
  command: Command,
  target: string | undefined,
  { anyway }: ResumeOptions,
): Promise<void> {
  const paths = pathsFor(command);
  const onTerminal = process.stdin.isTTY && !wantsJson(command) && process.env.TERM !== "dumb";
  if (target === undefined) {
    if (!onTerminal || anyway)
      throw new UsageError("Name the conversation to resume. See them with: nagi history");
    return (await import("../../ui/open.js")).openHistory(paths);
  }
  const result = await request(command, "history.resume", {
    target,
    anyway,
    caller_env: callerEnvironment(),
    // Typed in the old pane's own shell, this command gives way to the agent.
    caller_pid: onTerminal ? process.pid : undefined,
  });
  if (result.type === "conversation_held") {
    if (wantsJson(command)) printJson({ id: requestId(command), result });
    throw new CliError(viewHold(result.hold));
  }
  if (!onTerminal) return printResult(command, result);
  await (await import("../../ui/open.js")).openPane(paths, result.pane.pane_id);
}

function viewHold({ differences, advice, without }: Hold): string {
  const leftOut = without.length > 0 ? `, which leaves out ${without.join(", ")}` : "";
  return [
    `Did not resume: ${differences.join("; ")}.`,
    ...advice,
    `Or run this again with --anyway${leftOut}.`,
  ].join("\n");
}
