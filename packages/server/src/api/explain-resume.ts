import type { Explanation } from "@nagi/protocol";
import { listFlags, profileOf, shellLine } from "../conversations/holds.js";
import { askInTime } from "../conversations/resume-plan.js";
import { savedVariables } from "../conversations/variables.js";
import type { Services } from "../services.js";
import { holdsOf, lacksDirectory } from "../subscribers/describe.js";
import type { Pane } from "../tracking/tracked-agent.js";

/** What the last restore could not repeat of a pane's agent, or the next one would not. */
export function resumeWarnings(services: Services, pane: Pane): string[] {
  const { state, resumeFault } = pane;
  const { run, session, sessionConfirmed } = state;
  if (session && !sessionConfirmed && resumeFault) {
    return [`The session was not resumed: ${resumeFault}.`];
  }
  const subject = run ?? session;
  const holds = subject ? holdsOf(services, subject) : [];
  if (lacksDirectory(pane)) holds.push(`its directory ${pane.missingDirectory} cannot be found`);
  const leftOut = subject?.launch?.left_out;
  return [
    ...holds.map((hold) => `A restart would not resume it: ${hold}.`),
    ...(leftOut ? [`A resume leaves out ${listFlags(leftOut)}.`] : []),
  ];
}

/** The config directory of a running agent that has not reported, if Nagi is not installed there. */
export async function findMissingIntegration(
  { catalog, profiles, env: serverEnv }: Services,
  { state }: Pane,
): Promise<Explanation["missing_integration"]> {
  const { run, sessionConfirmed, reporter } = state;
  const adapter = catalog.find(run?.agent)?.adapter;
  if (!adapter || !run?.launch || sessionConfirmed || reporter?.official) return undefined;
  const profile = profileOf(run.launch, adapter.id, profiles.latest.usable);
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
