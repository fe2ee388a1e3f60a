import type { Explanation } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import { listFlags, profileOf, shellLine } from "../conversations/holds.js";
import { askInTime } from "../conversations/resume-plan.js";
import type { TrackedState } from "../model/tracked-state.js";
import { savedVariables } from "../model/variables.js";
import { holdsOf, lacksDirectory } from "../subscribers/describe.js";
import type { Knowledge } from "../tracking/senses.js";

/** What the last restore could not repeat of a pane's agent, or the next one would not. */
export function resumeWarnings(settings: Settings, state: TrackedState): string[] {
  const { resumeFault, missingDirectory } = state.facts;
  const { run, conversation, confirmed } = state;
  if (conversation && !confirmed && resumeFault) {
    return [`The session was not resumed: ${resumeFault}.`];
  }
  const subject = run ?? conversation;
  const holds = subject ? holdsOf(settings, subject) : [];
  if (lacksDirectory(state)) holds.push(`its directory ${missingDirectory} cannot be found`);
  const leftOut = subject?.launch?.left_out;
  return [
    ...holds.map((hold) => `A restart would not resume it: ${hold}.`),
    ...(leftOut ? [`A resume leaves out ${listFlags(leftOut)}.`] : []),
  ];
}

/** The config directory of a running agent that has not reported, if Nagi is not installed there. */
export async function findMissingIntegration(
  { settings, env: serverEnv }: Knowledge,
  { run, confirmed, reporter }: TrackedState,
): Promise<Explanation["missing_integration"]> {
  const adapter = settings.catalog.find(run?.agent)?.adapter;
  if (!adapter || !run?.launch || confirmed || reporter?.official) return undefined;
  const profile = profileOf(run.launch, adapter.id, settings.profiles.usable);
  const saved = savedVariables(run.launch, adapter.restore);
  const env = { ...serverEnv, ...profile?.env, ...saved };
  const answer = await askInTime(() =>
    Promise.all([adapter.status({ env }), adapter.detect({ env })]),
  ).catch(() => undefined);
  if (answer?.[0].state !== "not-installed") return undefined;

  const { configDir, configDirExists, configDirVariable: variable = "" } = answer[1];
  const byProfile = profile && profile.env[variable] === saved[variable];
  const install = [
    ...["nagi", "integration", "install", adapter.id],
    ...(byProfile ? ["--profile", profile.name] : []),
    ...(configDirExists ? [] : ["--create-dir"]),
  ];
  const variables = variable && !byProfile ? { [variable]: env[variable] } : {};
  return { config_dir: configDir, fix: shellLine(install, variables) };
}
