import {
  type Change,
  type Check,
  type CommandHooksOptions,
  commandHooks,
  type HookScript,
  type Plan,
  readJson,
  valueAt,
} from "@nagi/core";

// Droid merges its hook file with settings.json by event, and the hook file's list replaces the
// other. So a SessionStart of the user's there silences ours in settings.json, and one of ours
// there would silence theirs.

const EVENT = "SessionStart";
/** The first that exists is read. */
const HOOK_FILES = ["hooks.json", "hooks/hooks.json"];

function hookFile(plan: Plan): string | undefined {
  return HOOK_FILES.find((file) => plan.read(file) !== undefined);
}

/** The commands on our event in `file`; nothing if the event is absent. */
function commandsIn(plan: Plan, file: string): string[] | undefined {
  const groups = valueAt(readJson(plan, file), [EVENT]);
  if (!Array.isArray(groups)) return undefined;
  return groups
    .flatMap((group) => valueAt(group, ["hooks"]) ?? group)
    .map((hook) => String(valueAt(hook, ["command"])));
}

/** Whether `file` would still have our event once an older Nagi's entries are gone. */
function shadows(plan: Plan, file: string, script: HookScript): boolean {
  const commands = file === hookFile(plan) ? commandsIn(plan, file) : undefined;
  const isOld = (command: string): boolean =>
    script.owns(command) && command !== script.command(plan, EVENT) && !plan.isReadOnly?.(file);
  return commands !== undefined && (commands.length === 0 || !commands.every(isOld));
}

export function registration(script: HookScript): Change[] {
  const hooks = (options: Pick<CommandHooksOptions, "file" | "at" | "events">): Change =>
    commandHooks({
      ...options,
      script,
      timeout: 10,
      accepts: { comments: true, trailingCommas: false, bom: false },
    });

  const whereShadowed = (file: string): Change => {
    const absent = hooks({ file, at: [], events: [] });
    const present = hooks({ file, at: [], events: [EVENT] });
    return {
      ...absent,
      install(plan, installation): void {
        (shadows(plan, file, script) ? present : absent).install(plan, installation);
      },
    };
  };

  const settings = hooks({ file: "settings.json", events: [EVENT] });
  const inSettings: Change = {
    ...settings,
    install(plan, installation): void {
      // Nobody need declare an entry that Droid would not read.
      const needless =
        plan.isReadOnly?.("settings.json") &&
        HOOK_FILES.some((file) => shadows(plan, file, script));
      if (!needless) settings.install(plan, installation);
    },
  };

  return [
    inSettings,
    // Older releases of Nagi wrote their entries under a "hooks" key, where Droid does not look.
    hooks({ file: "hooks.json", at: ["hooks"], events: [] }),
    ...HOOK_FILES.map(whereShadowed),
  ];
}

export function notShadowed(script: HookScript): Check {
  return {
    name: "shadowing",
    passed: "No hook file overrides Nagi's entry.",
    run(plan): ReturnType<Check["run"]> {
      const file = hookFile(plan);
      const commands = file && commandsIn(plan, file);
      if (!commands || commands.some(script.owns)) return undefined;
      return {
        problem: `${EVENT} in ${plan.resolve(file)} replaces Nagi's entry in settings.json.`,
        fix: "Run `nagi integration install droid`, which adds the entry there too.",
      };
    },
  };
}
