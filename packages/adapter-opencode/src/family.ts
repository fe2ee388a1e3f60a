/** Facts that hold for OpenCode and its forks alike. */
import { type Check, type Fault, moduleProbe, type Probe, type RestoreFacts } from "@nagi/core";

/** The short form of the flags. `restoreFacts` has them all. */
export const keepFlags: RestoreFacts["keepFlags"] = {
  "--model": "value",
  "-m": "value",
  "--agent": "value",
  "--auto": "switch",
  "--mini": "switch",
};

/** The subcommands that hold no conversation on the terminal. */
export const headless: readonly string[] = [
  "run",
  "serve",
  "web",
  "acp",
  "github",
  "auth",
  "providers",
  "mcp",
  "upgrade",
  "models",
];

export const probe: Probe = moduleProbe(`
  const hooks = await plugin.NagiAgentState({});
  await hooks["chat.message"]({ sessionID: sessionId });
  await hooks.dispose();`);

/** @param variable The one that does what `--pure` does. */
export function pluginsAllowed(variable: string): Check {
  return {
    name: "enabled",
    passed: `${variable} does not switch plugins off.`,
    run(_, { env }): Fault | undefined {
      if (!/^(1|true)$/i.test(env[variable] ?? "")) return undefined;
      return { problem: `${variable} is set, so no plugin is loaded.`, fix: `Unset ${variable}.` };
    },
  };
}

export const limits: readonly string[] = [
  "After /new or a switch in /sessions, the session is known from the next prompt on.",
  "With `attach`, the plugin runs in the server and is silent: the screen is read, and no session is stored.",
];

export { input } from "./input.js";
export { restoreFacts } from "./restore.js";
export { screen } from "./screen.js";
