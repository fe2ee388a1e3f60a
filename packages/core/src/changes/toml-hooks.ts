import { valueAt } from "../edit/data.js";
import { setTomlEntries, type TomlEntries } from "../edit/toml-entries.js";
import type { HookCommand } from "../install/hook-command.js";
import type { Change, Installation, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig, readToml } from "./config-file.js";
import { commandsFor, isOurCommand } from "./our-command.js";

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

/** Registers a hook script as a marked block of `[[hooks]]` tables, or in an inline `hooks` list. */
export function tomlHooks(options: TomlHooksOptions): Change {
  const { script } = options;
  const listFor = (plan: Plan, { id }: Installation): TomlEntries => ({
    key: "hooks",
    markers: [`# >>> nagi ${id} integration`, `# <<< nagi ${id} integration`],
    fields: ["event", "matcher", "command", "timeout"],
    owns: (entry) => isOurCommand(script, plan.resolve(options.file), valueAt(entry, ["command"])),
  });
  return {
    install(plan: Plan, installation: Installation): void {
      const present = valueAt(readToml(plan, options.file), ["hooks"]);
      const command = commandsFor(script, plan, options.file, present);
      const wanted = options.entries(installation).map(({ event, matcher, timeout }) => ({
        event,
        ...(matcher !== undefined && { matcher }),
        command: command(event),
        ...(timeout !== undefined && { timeout }),
      }));
      editConfig(plan, options, (source) =>
        setTomlEntries(source, listFor(plan, installation), wanted),
      );
    },
    uninstall(plan: Plan, installation: Installation): void {
      editConfig(plan, options, (source) =>
        setTomlEntries(source, listFor(plan, installation), []),
      );
    },
  };
}
