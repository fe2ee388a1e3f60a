import { execFile } from "node:child_process";
import coerce from "semver/functions/coerce.js";
import gte from "semver/functions/gte.js";
import which from "which";
import type { Integration } from "./definition.js";
import type { Environment } from "./environment.js";
import { IntegrationError } from "./errors.js";
import type { ConfigLocation } from "./install/config-dir.js";
import type { ProcessFacts } from "./schemas/process.js";

const VERSION_TIMEOUT_MS = 15_000;

/** Whether `version` is known, and `minimum` or newer. */
export function isAtLeast(version: string | undefined, minimum: string): boolean {
  return version !== undefined && gte(version, minimum);
}

export function findExecutable(
  { executables }: ProcessFacts,
  env: Environment,
): string | undefined {
  // Given no path, `which` would search this process's own.
  if (!env.PATH) return undefined;
  for (const name of executables) {
    const found = which.sync(name, { path: env.PATH, nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** What `executable --version` says, if it succeeds and names a version. */
export function readAgentVersion(
  executable: string,
  location: ConfigLocation,
): Promise<string | undefined> {
  const version = new Promise<string | undefined>((resolve) => {
    const child = execFile(
      executable,
      ["--version"],
      {
        env: { ...location.env, HOME: location.home },
        timeout: VERSION_TIMEOUT_MS,
        killSignal: "SIGKILL",
      },
      (error, stdout, stderr) => {
        // A bare number is more likely a year or an error code than a version.
        const [printed] = /\d+\.\d+(\.\d+)?/.exec(`${stdout}\n${stderr}`) ?? [];
        resolve(error ? undefined : coerce(printed)?.version);
      },
    );
    child.stdin?.end();
  });
  // `execFile` throws for a program that is being updated, or was built for another processor.
  return version.catch(() => undefined);
}

/** @throws IntegrationError if the agent is older than the integration needs. */
export async function requireAgentVersion(
  integration: Integration,
  location: ConfigLocation,
): Promise<{ agentVersion?: string; warning?: string }> {
  if (!integration.agentVersion) return {};
  const { displayName, process, agentVersion: facts } = integration;
  const executable = findExecutable(process, location.env);
  const agentVersion = executable && (await readAgentVersion(executable, location));
  if (!agentVersion) {
    return {
      warning:
        `\`${process.executables[0]} --version\` did not tell the version of ${displayName}, ` +
        `so only what ${facts.minimum} supports is installed. Older releases will not work. ` +
        "Install again once that command runs.",
    };
  }
  if (isAtLeast(agentVersion, facts.minimum)) return { agentVersion };
  throw new IntegrationError(
    `${displayName} ${agentVersion} is too old: the integration needs ${facts.minimum} or newer`,
    { fix: `Update ${displayName} and run this again.` },
  );
}
