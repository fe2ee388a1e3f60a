import { basename } from "node:path";
import { quote } from "shell-quote";
import type { ProbeCommand } from "../doctor/probe.js";
import { type HookSample, type OwnedFile, ownedFile } from "../install/owned-file.js";
import type { HookCommand } from "../install/plan.js";
import type { EventTable } from "../schemas/events.js";
import { eventNames, tracedEvents, tracesEveryEvent } from "./event-table.js";
import { type HookRunner, hookRuns } from "./hook-runner.js";
import { endsWithScript, runsMore, runsScript } from "./runs-script.js";
import { sampleEvent } from "./sample-event.js";
import { EVENT_ARGUMENT, scriptText, TRACE_ARGUMENT } from "./script-text.js";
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
function shellLine(path: string, args: readonly string[], { hereDocument }: HookRunner): string {
  const line = `${quote(["sh", path, ...args])} 2>/dev/null || cat >/dev/null`;
  // An appended here-document goes to a line's last command, so the line must be only one.
  return hereDocument ? quote(["sh", "-c", line]) : line;
}

/** The POSIX script that turns an agent's hook events into reports, by way of `events`. */
export function hookScript({ path, events, runner = {} }: HookScriptOptions): HookScript {
  const name = basename(path);
  const traced = tracedEvents(events);
  const naming = (event: string): string[] =>
    events.eventFromRegistration ? [EVENT_ARGUMENT, event] : [];
  const lineFor = (script: string, event: string): string =>
    shellLine(
      script,
      [...(traced.includes(event) ? [TRACE_ARGUMENT] : []), ...naming(event)],
      runner,
    );
  const canProbe = sampleEvent(events, "sample") !== undefined;

  function probes(sample: HookSample): [ProbeCommand, ...ProbeCommand[]] {
    const { name: event = "", payload, env } = sampleEvent(events, sample.sessionId) ?? {};
    const line = sample.registered?.(event).find((each) => !runsMore(each, name));
    const [first, ...others] = hookRuns(
      runner,
      line ?? lineFor(sample.path, event),
      JSON.stringify(payload),
    );
    const withEnv = (run: ProbeCommand): ProbeCommand => ({ ...run, env: { ...run.env, ...env } });
    return [withEnv(first), ...others.map(withEnv)];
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
      if (events.eventFromRegistration && !`${line} `.includes(` ${quote(naming(event))} `))
        return false;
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
    probe: canProbe ? (sample) => probes(sample)[0] : undefined,
    probes: canProbe ? probes : undefined,
  };
}
