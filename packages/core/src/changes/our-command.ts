import { IntegrationError } from "../errors.js";
import type { HookCommand, Plan } from "../install/plan.js";

/** Gives the shell line to register for each event in `file`, whose hooks are now `present`. */
export function commandsFor(
  script: HookCommand,
  plan: Plan,
  file: string,
  present: unknown,
): (event: string) => string {
  const registered = ourLines(script, present);
  return (event) =>
    script.sharedCommand?.(plan, event, file, registered) ?? script.command(plan, event);
}

/** The shell lines anywhere in `data` that run the script. */
export function ourLines(script: HookCommand, data: unknown): string[] {
  return stringsIn(data).filter((text) => script.owns(text));
}

function stringsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(stringsIn) : [];
}

/**
 * Whether the command of an entry in `file` is ours to replace or remove.
 * @throws IntegrationError for one that is partly the user's: removing it would lose their part,
 * and keeping it would leave a call to a deleted script, which can block every prompt.
 */
export function isOurCommand(script: HookCommand, file: string, command: unknown): boolean {
  if (typeof command !== "string" || !script.owns(command)) return false;
  if (!script.runsMore?.(command)) return true;
  throw new IntegrationError(
    `${file} has an entry that runs both Nagi's hook and a command of yours: ${JSON.stringify(command)}`,
    { file, fix: "Give your command an entry of its own, and run this again." },
  );
}
