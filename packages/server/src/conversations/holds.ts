import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import { quote } from "shell-quote";
import type { Launch, Profile } from "../model/launch.js";
import { UNNAMED, UNSEEN, withoutWidening } from "./kept-flags.js";
import { UNNAMED_PROGRAM, UNNAMED_SANDBOX } from "./launchers.js";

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
    differences.push(`it may have been restricted by ${listFlags(lost)}, which could not be saved`);
  }
  return differences;
}

function runsLauncher(profile: Profile | undefined, launcher: string): boolean {
  return profile?.command.some((word) => basename(word) === launcher) ?? false;
}

const STAND_INS: Readonly<Record<string, string>> = {
  [UNNAMED]: "an unknown flag",
  [UNSEEN]: "the flags that it hid as it started",
};

export function listFlags(names: readonly string[]): string {
  return names.map((name) => STAND_INS[name] ?? name).join(", ");
}

export interface HeldResume {
  adapter: IntegrationAdapter;
  launch: Launch;
  /** The launcher, script or removed profile that no profile stands for now. */
  uncovered: string | undefined;
  /** The secrets that the user must set. */
  secrets: readonly string[];
  configFile: string;
  /** The resume command with these flags as the user would type it, or under another profile. */
  typed(flags: readonly string[], profile?: string): string;
}

/** The lines that tell the user how to go on from a held pane. */
export function adviceFor(held: HeldResume): string[] {
  const { adapter, launch, uncovered, secrets, configFile, typed } = held;
  const lines: string[] = [];
  if (uncovered !== undefined) {
    const name = launch.profile ?? basename(uncovered).replace(/\W+/g, "-").slice(0, 32);
    const words = commandHint(launch, adapter).map((word) => JSON.stringify(word));
    lines.push(
      `To resume it as it was, add a profile to ${configFile}. Its command is what you type to start the agent, with all the launcher's arguments:`,
      `  [profiles.${name}]`,
      `  agent = "${adapter.id}"`,
      `  command = [${words.join(", ")}]`,
      `Then: ${typed(launch.flags, name)}`,
    );
  }
  if (launch.lost?.length) {
    lines.push("Add such flags again by hand. A profile's command or a settings file keeps them.");
  }
  if (secrets.length > 0) {
    lines.push(
      `The command below needs ${secrets.join(", ")} set. To keep it set, use a start-up file, a profile's env, or a profile whose command sets it.`,
    );
  }
  // Approvals must not stay off when what made that safe may have gone.
  const { flags, removed } = withoutWidening(launch.flags, adapter.restore);
  const without = removed.length > 0 ? `, without ${removed.join(", ")}` : "";
  return [...lines, `To resume anyway${without}: ${typed(flags)}`];
}

/** What is left of a held launch when the user resumes it anyway. Nothing in it holds a resume. */
export function overruled(
  { adapter, launch, secrets }: HeldResume,
  profile: Profile | undefined,
): Launch {
  const { launcher, lost = [], left_out: leftOut = [] } = launch;
  const { flags, removed } = withoutWidening(launch.flags, adapter.restore);
  const kept = Object.entries(launch.secrets ?? {}).filter(([name]) => !secrets.includes(name));
  const without = [...leftOut, ...lost, ...removed];
  return {
    ...launch,
    flags,
    lost: undefined,
    left_out: without.length > 0 ? without : undefined,
    files: launch.files?.filter((file) => existsSync(file)),
    secrets: Object.fromEntries(kept),
    script: undefined,
    profile: profile?.name,
    launcher: launcher !== undefined && runsLauncher(profile, launcher) ? launcher : undefined,
  };
}

/** As much of a profile's command as was saved. */
function commandHint({ launcher, script }: Launch, adapter: IntegrationAdapter): string[] {
  if (launcher === undefined) return [script ?? adapter.process.executables[0]];
  const isUnnamed = launcher === UNNAMED_PROGRAM || launcher === UNNAMED_SANDBOX;
  return [isUnnamed ? "LAUNCHER" : launcher, "ARGUMENTS..."];
}

/** A command with variables set or unset, as a line for bash, zsh or fish. */
export function shellLine(argv: readonly string[], variables: Environment = {}): string {
  const entries = Object.entries(variables);
  const unset = entries.flatMap(([name, value]) => (value === undefined ? ["-u", name] : []));
  const set = entries.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  const words = [...(entries.length > 0 ? ["env", ...unset, ...set] : []), ...argv];
  // `quote` also escapes characters that need none, which makes a line hard to read.
  return words.map((word) => (/^[\w-][\w=:,./-]*$/.test(word) ? word : quote([word]))).join(" ");
}
