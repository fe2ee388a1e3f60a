import { valueAt } from "../edit/data.js";
import { setTomlEntries, type TomlEntries } from "../edit/toml-entries.js";
import type { Change, HookCommand, Installation, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig, readToml } from "./config-file.js";
import { isDeclared } from "./declared-entry.js";
import { commandsFor, isOurCommand, ourLines } from "./our-command.js";

export interface TomlHookEntry {
  event: string;
  /** In the agent's own unit. Default: not written. */
  timeout?: number;
  /** Default: not written. */
  matcher?: string;
}

export interface TomlHooksOptions extends ConfigFile {
  script: HookCommand;
  entries: (installation: Installation) => readonly TomlHookEntry[];
}

function byEvent(list: unknown): [event: string, entry: unknown][] {
  return Array.isArray(list) ? list.map((item) => [String(valueAt(item, ["event"])), item]) : [];
}

/** Registers a hook script as a marked block of `[[hooks]]` tables, or in an inline `hooks` list. */
export function tomlHooks(options: TomlHooksOptions): Change {
  const { script } = options;
  const hooksIn = (plan: Plan): unknown => valueAt(readToml(plan, options.file), ["hooks"]);
  const listFor = (plan: Plan, { id }: Installation): TomlEntries => ({
    key: "hooks",
    markers: [`# >>> nagi ${id} integration`, `# <<< nagi ${id} integration`],
    fields: ["event", "matcher", "command", "timeout"],
    owns: (entry) => isOurCommand(script, plan.resolve(options.file), valueAt(entry, ["command"])),
  });
  const events = (installation: Installation): string[] =>
    options.entries(installation).map(({ event }) => event);
  return {
    facts: { file: options.file, hooks: { script, at: ["hooks"], events } },
    install(plan: Plan, installation: Installation): void {
      const present = hooksIn(plan);
      const command = commandsFor(script, plan, options.file, present);
      const wanted = options.entries(installation).map(({ event, matcher, timeout }) => ({
        event,
        ...(matcher !== undefined && { matcher }),
        command: command(event),
        ...(timeout !== undefined && { timeout }),
      }));
      const declared = isDeclared(script, plan, options.file, byEvent(present), byEvent(wanted));
      editConfig(plan, options, (source) =>
        declared ? source.text : setTomlEntries(source, listFor(plan, installation), wanted),
      );
    },
    uninstall(plan: Plan, installation: Installation): void {
      editConfig(plan, options, (source) =>
        setTomlEntries(source, listFor(plan, installation), []),
      );
    },
    registered: (plan, event) =>
      byEvent(hooksIn(plan)).flatMap(([name, entry]) =>
        name === event ? ourLines(script, entry) : [],
      ),
  };
}
