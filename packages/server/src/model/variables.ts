import type { Environment, RestoreFacts } from "@nagi/core";
import type { Launch } from "./launch.js";
import { fingerprint, maySave } from "./secrets.js";

/** Names an agent that its launcher hides. A resume through that launcher needs it again. */
const AGENT_VARIABLE = "NAGI_AGENT";

function plainNames({ keepEnv, endpointEnv = [] }: RestoreFacts): string[] {
  return [...keepEnv, ...endpointEnv];
}

function secretNames({ credentialEnv = [], privateEnv = [] }: RestoreFacts): string[] {
  return [...credentialEnv, ...privateEnv];
}

/** Every variable that {@link saveVariables} looks at. */
export function variableNames(restore: RestoreFacts): string[] {
  return [
    ...Object.values(restore.credentialsWith ?? {}).flat(),
    "NAGI_ENV",
    AGENT_VARIABLE,
    "DIRENV_DIR",
    ...plainNames(restore),
    ...secretNames(restore),
  ];
}

/** Every agent has one of these, unless the system does not show its environment. */
export const SIGNS_OF_SIGHT: readonly string[] = ["NAGI_ENV", "HOME"];

export function isInSight(had: Environment): boolean {
  return SIGNS_OF_SIGHT.some((name) => had[name] !== undefined);
}

/** What may be saved of an agent's environment. */
export function saveVariables(
  had: Environment,
  restore: RestoreFacts,
): Pick<Launch, "env" | "secrets" | "direnv"> {
  const env: Launch["env"] = {};
  const secrets: Record<string, string> = {};
  const plain = [...plainNames(restore), AGENT_VARIABLE];
  const inUse = Object.entries(restore.credentialsWith ?? {}).flatMap(([name, keys]) =>
    had[name] ? keys : [],
  );
  for (const name of [...plain, ...secretNames(restore), ...inUse]) {
    const value = had[name];
    if (value === undefined) {
      // Where the environment is out of sight, a gap means nothing.
      if (isInSight(had) && plainNames(restore).includes(name)) env[name] = null;
    } else if (plain.includes(name) && maySave(value)) env[name] = value;
    else if (value !== "") secrets[name] = fingerprint(value);
  }
  return {
    env,
    secrets: Object.keys(secrets).length > 0 ? secrets : undefined,
    // direnv puts a dash before the path.
    direnv: had.DIRENV_DIR?.replace(/^-/, "") || null,
  };
}

/** The saved variables that the adapter still lists. One that was unset stays unset. */
export function savedVariables(launch: Launch, restore: RestoreFacts): Environment {
  const names = [...plainNames(restore), AGENT_VARIABLE];
  const kept = Object.entries(launch.env).filter(([name]) => names.includes(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, value ?? undefined]));
}

export interface RestoredVariables {
  /** What to set or unset on top of `now`. */
  changes: Environment;
  /** Secrets that the agent had, and that `now` lacks. */
  missing: string[];
  /** Secrets for which `now` has another value that cannot stand in. */
  changed: string[];
}

/** Compares a launch with `now`, the environment that the agent would get if the user typed it. */
export function restoreVariables(
  launch: Launch,
  restore: RestoreFacts,
  now: Environment,
): RestoredVariables {
  const { keepEnv, endpointEnv = [], credentialEnv = [], privateEnv = [] } = restore;
  const saved = savedVariables(launch, restore);
  const secrets = launch.secrets ?? {};
  // The keys in `now` belong to the endpoint in `now`, and must not be sent to another.
  const isOther = (name: string): boolean => name in saved && saved[name] !== now[name];
  const otherEndpoint = endpointEnv.some(isOther);
  const foreignKeys = otherEndpoint ? credentialEnv.filter((name) => !(name in secrets)) : [];
  // A key may be renewed, but only where the new one is surely for the same account and address.
  const sameAccount =
    !otherEndpoint && !keepEnv.some(isOther) && !launch.flags.some((flag) => flag.includes("://"));
  const mayRotate = (name: string): boolean =>
    sameAccount && ![...plainNames(restore), ...privateEnv].includes(name);
  const differs = (name: string, value = now[name]): boolean =>
    Boolean(value && fingerprint(value) !== secrets[name]);
  const names = Object.keys(secrets);
  return {
    changes: { ...Object.fromEntries(foreignKeys.map((name) => [name, undefined])), ...saved },
    missing: names.filter((name) => !now[name]),
    changed: names.filter((name) => differs(name) && !mayRotate(name)),
  };
}
