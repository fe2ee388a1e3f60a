import { basename } from "node:path";
import { quote } from "shell-quote";
import type { ProbeCommand } from "../doctor/probe.js";
import type { HookCommand } from "../install/hook-command.js";
import { type HookSample, type OwnedFile, ownedFile } from "../install/owned-file.js";
import type { EventTable } from "../schemas/events.js";
import { eventNames, tracedEvents, tracesEveryEvent } from "./event-table.js";
import { type HookRunner, hookRuns } from "./hook-runner.js";
import { endsWithScript, runsMore, runsScript } from "./runs-script.js";
import { scriptText, TRACE_ARGUMENT } from "./script-text.js";
import { currentScriptIn, sharedScript } from "./shared-script.js";

export interface HookScriptOptions {
  /** Relative to the config directory. Config entries that run a file of this name count as ours. */
  path: string;
  events: EventTable;
  /** How the agent runs a hook. Default: by `/bin/sh`, with the event on standard input. */
  runner?: HookRunner;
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
function shellLine(path: string, traced: boolean, { hereDocument }: HookRunner): string {
  const words = ["sh", path, ...(traced ? [TRACE_ARGUMENT] : [])];
  const line = `${quote(words)} 2>/dev/null || cat >/dev/null`;
  // An appended here-document goes to a line's last command, so the line must be only one.
  return hereDocument ? quote(["sh", "-c", line]) : line;
}

/** The POSIX script that turns an agent's hook events into reports, by way of `events`. */
export function hookScript({ path, events, runner = {} }: HookScriptOptions): HookScript {
  const name = basename(path);
  const traced = tracedEvents(events);
  const lineFor = (script: string, event: string): string =>
    shellLine(script, traced.includes(event), runner);
  const [sampleEvent] =
    events.rules.find(({ does, when }) => does.includes("identify") && !when)?.on ?? [];

  function probes(sample: HookSample, event: string): [ProbeCommand, ...ProbeCommand[]] {
    const payload = { hook_event_name: event, [events.sessionId[0] ?? ""]: sample.sessionId };
    const line = sample.registered?.(event).find((each) => !runsMore(each, name));
    return hookRuns(runner, line ?? lineFor(sample.path, event), JSON.stringify(payload));
  }

  return {
    ...ownedFile({ path, label: "hook", comment: "#", source: ({ id }) => scriptText(id, events) }),
    events,
    eventNames: eventNames(events),
    runner,
    command: (plan, event) => lineFor(plan.resolve(path), event),
    sharedCommand: (plan, event, file, registered) =>
      lineFor(sharedScript(plan, path, file, registered), event),
    works(plan, event, file, line): boolean {
      if (!currentScriptIn(plan, path, file, line)) return false;
      if (runner.hereDocument && !endsWithScript(line, name)) return false;
      const wantsArgument = traced.includes(event) && !tracesEveryEvent(events);
      if (wantsArgument && !line.includes(` ${TRACE_ARGUMENT}`)) {
        plan.note(
          `Add the argument "${TRACE_ARGUMENT}" to the ${event} command in ${plan.resolve(file)}. Without it, a run that the agent starts can pass for the pane's own.`,
        );
      }
      return true;
    },
    owns: (command) => runsScript(command, name),
    runsMore: (command) => runsMore(command, name),
    probe: sampleEvent ? (sample) => probes(sample, sampleEvent)[0] : undefined,
    probes: sampleEvent ? (sample) => probes(sample, sampleEvent) : undefined,
  };
}
