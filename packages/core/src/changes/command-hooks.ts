import { basename } from "node:path";
import type { HookScript } from "../hook/hook-script.js";
import type { Change } from "../install/plan.js";
import { type JsonHooksOptions, jsonHooks } from "./json-hooks.js";

export interface CommandHooksOptions
  extends Pick<JsonHooksOptions, "file" | "accepts" | "ownFile"> {
  script: HookScript;
  /** The group's `matcher`, or one for each event that has one. Default: none is written. */
  matcher?: string | Readonly<Record<string, string>>;
  /** The hook's `name`, which some agents show in place of its command. Default: none is written. */
  name?: string;
  /** The hook's `timeout`, in the agent's own unit. Default: none is written. */
  timeout?: number;
  /** The keys down to the object of events. Default: `["hooks"]`. */
  at?: readonly string[];
  /** The events to register. Default: all that the script handles. */
  events?: readonly string[];
}

/**
 * `jsonHooks` for the layout that many agents share, in which each event has groups of commands.
 * Messages call the file by its name without `.json`.
 *
 * @example
 * commandHooks({ file: "settings.json", script, matcher: "*", timeout: 10 });
 * // { "hooks": { EVENT: [{ "matcher": "*", "hooks": [{ "type": "command", "command": LINE, "timeout": 10 }] }] } }
 */
export function commandHooks(options: CommandHooksOptions): Change {
  const { file, script, matcher, name, timeout, accepts, ownFile } = options;
  const events = options.events ?? script.eventNames;
  const stray = Object.keys(typeof matcher === "object" ? matcher : {}).find(
    (event) => !events.includes(event),
  );
  if (stray) throw new TypeError(`${file} has a matcher for ${stray}, which is not registered`);
  const matcherOf = (event: string): string | undefined =>
    typeof matcher === "object" ? matcher[event] : matcher;
  return jsonHooks({
    file,
    label: ownFile ? "entries" : basename(file, ".json"),
    script,
    at: options.at ?? ["hooks"],
    events,
    // An agent may tie the user's trust to an entry, so its keys and their order must not change.
    entry: (command, event) => ({
      ...(matcherOf(event) !== undefined && { matcher: matcherOf(event) }),
      hooks: [
        {
          type: "command",
          ...(name !== undefined && { name }),
          command,
          ...(timeout !== undefined && { timeout }),
        },
      ],
    }),
    accepts,
    ownFile,
  });
}
