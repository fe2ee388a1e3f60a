import { basename } from "node:path";
import { quote } from "shell-quote";
import type { HookCommand } from "../install/hook-command.js";
import { type OwnedFile, ownedFile } from "../install/owned-file.js";
import { type EventTable, eventNames } from "./event-table.js";
import { runsMore, runsScript } from "./runs-script.js";
import { scriptText, TRACE_ARGUMENT } from "./script-text.js";
import { sharedScript } from "./shared-script.js";

export interface HookScriptOptions {
  /** Relative to the config directory. Config entries that run a file of this name count as ours. */
  path: string;
  events: EventTable;
}

export interface HookScript extends OwnedFile, HookCommand {
  events: EventTable;
  /** The events to register. */
  eventNames: string[];
}

/**
 * Agents take exit status 2 as "block the prompt", and that is what `sh` gives for a missing file.
 * The fallback also reads the event, so that the agent sees no broken pipe.
 *
 * Some agents ask the user to trust each command again when it changes: keep this text stable.
 */
function shellLine(path: string, traced: boolean): string {
  const words = ["sh", path, ...(traced ? [TRACE_ARGUMENT] : [])];
  return `${quote(words)} 2>/dev/null || cat >/dev/null`;
}

/** The POSIX script that turns an agent's hook events into reports, by way of `events`. */
export function hookScript({ path, events }: HookScriptOptions): HookScript {
  const identifying = events.rules.filter(({ does }) => does.includes("identify"));
  const traced = identifying.filter(({ frequent }) => !frequent).flatMap(({ on }) => on);
  const sampleEvent = identifying.find(({ when }) => !when)?.on[0];
  return {
    ...ownedFile({ path, label: "hook", comment: "#", source: ({ id }) => scriptText(id, events) }),
    events,
    eventNames: eventNames(events),
    command: (plan, event) => shellLine(plan.resolve(path), traced.includes(event)),
    sharedCommand: (plan, event, file, registered) =>
      shellLine(
        sharedScript(plan, path, file, registered) ?? plan.resolve(path),
        traced.includes(event),
      ),
    owns: (command) => runsScript(command, basename(path)),
    runsMore: (command) => runsMore(command, basename(path)),
    probe: sampleEvent
      ? (sample) => ({
          argv: ["/bin/sh", "-c", shellLine(sample.path, true)],
          input: JSON.stringify({
            hook_event_name: sampleEvent,
            [events.sessionId[0] ?? ""]: sample.sessionId,
          }),
        })
      : undefined,
  };
}
