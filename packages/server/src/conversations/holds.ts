import { basename } from "node:path";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import { quote } from "shell-quote";
import type { Profile } from "../config/index.js";
import { UNNAMED, withoutWidening } from "./kept-flags.js";
import type { Launch } from "./launch.js";

// A resume is held when the agent would not be the one that the user started.

/** The profile that a launch names, if it is still there and for this agent. */
export function profileOf(
  launch: Launch | undefined,
  agent: string,
  profiles: readonly Profile[],
): Profile | undefined {
  return profiles.find((each) => each.name === launch?.profile && each.agent === agent);
}

/** What would differ in a resume, as far as the launch alone tells. Each is part of a sentence. */
export function differencesOf(launch: Launch | undefined, profile: Profile | undefined): string[] {
  const { launcher, lost = [] } = launch ?? {};
  const differences: string[] = [];
  if (launch?.profile !== undefined && !profile) {
    differences.push(`its profile ${launch.profile} is no longer in config.toml`);
  } else if (launcher !== undefined && !runsLauncher(profile, launcher)) {
    const gap = profile ? `the profile ${profile.name} no longer runs` : "no profile covers";
    differences.push(`it ran behind ${launcher}, which ${gap}`);
  }
  if (lost.length > 0) {
    differences.push(`${listFlags(lost)} may restrict it, and could not be saved exactly`);
  }
  return differences;
}

function runsLauncher(profile: Profile | undefined, launcher: string): boolean {
  return profile?.command.some((word) => basename(word) === launcher) ?? false;
}

export function listFlags(names: readonly string[]): string {
  return names.map((name) => (name === UNNAMED ? "an unknown flag" : name)).join(", ");
}

export interface HeldResume {
  adapter: IntegrationAdapter;
  launch: Launch;
  profile: Profile | undefined;
  /** The resume command, without the flags. */
  command: readonly string[];
  flags: readonly string[];
  /** What the pane's shell lacks of the agent's saved variables. */
  variables: Environment;
  /** Secrets that the user must set. */
  secrets: readonly string[];
  configFile: string;
}

/** The lines that tell the user how to go on from a held pane. They hold no secret. */
export function adviceFor(held: HeldResume): string[] {
  const { adapter, launch, profile, command, secrets, configFile } = held;
  const { launcher, lost = [] } = launch;
  const lines: string[] = [];
  if (!profile && (launcher ?? launch.profile) !== undefined) {
    const name = launch.profile ?? launcher?.replace(/\W+/g, "-") ?? "";
    const words = [...new Set([launcher ?? [], adapter.process.executables[0]].flat())];
    lines.push(
      `To name its launcher and account, add a profile to ${configFile}:`,
      `  [profiles.${name.includes(".") ? JSON.stringify(name) : name}]`,
      `  agent = "${adapter.id}"`,
      `  command = [${words.map((word) => JSON.stringify(word)).join(", ")}]  # as you start it`,
      `Then: ${typedCommand([...command, ...held.flags], held.variables, name)}`,
    );
  }
  if (secrets.length > 0) {
    lines.push(`Set ${secrets.join(", ")} here first. A profile or a start-up file keeps it set.`);
  }
  if (lost.length > 0) {
    lines.push("Add such flags again by hand. A profile's command or a settings file keeps them.");
  }
  // Approvals must not stay off when what made that safe has gone.
  const unguarded = differencesOf(launch, profile).length > 0 || secrets.length === 0;
  const { flags, removed } = unguarded
    ? withoutWidening(held.flags, adapter.restore)
    : { flags: held.flags, removed: [] };
  const without = removed.length > 0 ? `, without ${removed.join(", ")}` : "";
  const anyway = typedCommand([...command, ...flags], held.variables, profile?.name);
  return [...lines, `To resume anyway${without}: ${anyway}`];
}

/** A resume command as the user would type it. It names a profile, and shows nothing of its own. */
export function typedCommand(
  argv: readonly string[],
  variables: Environment,
  profile: string | undefined,
): string {
  const entries = Object.entries(variables);
  const unset = entries.flatMap(([name, value]) => (value === undefined ? ["-u", name] : []));
  const set = entries.flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quote([value])}`,
  );
  const env = entries.length > 0 ? ["env", ...unset, ...set] : [];
  const through = profile === undefined ? [] : ["nagi", "run", "--profile", profile, "--"];
  return [...env, quote([...through, ...argv])].join(" ");
}
