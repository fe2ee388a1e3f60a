import {
  AGENT_STATUSES,
  type AgentStatus,
  ApiError,
  MAX_TIMEOUT_MS,
  type StatusEvent,
} from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError } from "../output/failure.js";
import { examples } from "../output/help.js";
import { printJson } from "../output/json.js";
import { choicesOption, countOption, serverCommand } from "./options.js";
import { clientFor, paneIdOf, requestId, showable } from "./request.js";

interface WaitOptions {
  status: AgentStatus[];
  timeout?: number;
}

export function addWaitCommands(program: Command): void {
  const help = examples({
    "nagi wait agent-status w1:p1 --status done --status idle --timeout 600000": "",
  });
  const wait = program
    .command("wait")
    .description("wait for an agent's state, in scripts")
    .addHelpText("after", help);

  const status = choicesOption("--status <status>", "what to wait for; repeatable", AGENT_STATUSES);
  serverCommand(wait, "agent-status <target>", "wait until a pane has one of the given statuses")
    .addOption(status.makeOptionMandatory())
    .addOption(countOption("--timeout <ms>", "give up after this long", MAX_TIMEOUT_MS))
    .addHelpText("after", help)
    .action(async (target: string, options: WaitOptions, command: Command) => {
      const paneId = await paneIdOf(command, target);
      const event = await waitForStatus(command, paneId, options).catch((error: unknown) => {
        throw showable(command, error);
      });
      if (!event) throw new CliError("timed out waiting for agent status change");
      printJson(event);
    });
}

/** Resolves to `undefined` when the time is up. */
async function waitForStatus(
  command: Command,
  paneId: string,
  { status, timeout }: WaitOptions,
): Promise<StatusEvent | undefined> {
  const type = "pane.agent_status_changed" as const;
  const events = await clientFor(command).subscribe(
    [
      ...status.map((wanted) => ({ type, pane_id: paneId, agent_status: wanted })),
      { type: "pane.closed" },
    ],
    { id: requestId(command) },
  );
  let timer: NodeJS.Timeout | undefined;
  try {
    if (timeout !== undefined) {
      // This answer follows the event for a status that already holds, so even 0 ms finds that.
      await events.request("ping", {});
      timer = setTimeout(() => events.close(), timeout);
    }
    for await (const event of events) {
      if (event.event === type) return event;
      if (event.event === "pane_closed" && event.data.pane_id === paneId) {
        throw new ApiError("pane_not_found", `pane ${paneId} was closed`);
      }
    }
    return undefined;
  } finally {
    clearTimeout(timer);
    events.close();
  }
}
