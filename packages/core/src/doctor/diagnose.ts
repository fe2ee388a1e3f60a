import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { findExecutable, isAtLeast, readAgentVersion } from "../agent-version.js";
import type { Integration, ScreenOnlyDefinition } from "../definition.js";
import { isIntegrationError } from "../errors.js";
import type { ConfigLocation } from "../install/config-dir.js";
import { inspect, readStatus } from "../install/status.js";
import type { Finding, IntegrationStatus } from "../schemas/results.js";
import { runCheck } from "./check.js";
import { checkDelivery } from "./delivery.js";

const installCommand = ({ id }: Integration): string => `\`nagi integration install ${id}\``;

type Agent = Pick<Integration, "displayName" | "process" | "agentVersion"> & { screenOnly?: true };

function checkExecutable(
  { displayName, process, agentVersion, screenOnly }: Agent,
  executable: string | undefined,
  version: string | undefined,
): Finding {
  const check = "executable";
  if (!executable) {
    return {
      check,
      level: "error",
      message: `${process.executables[0]} is not on PATH${screenOnly ? "" : ", so its panes cannot be resumed"}.`,
      fix: `Install ${displayName}, or add its folder to PATH.`,
    };
  }
  if (process.noVersionFlag) return { check, level: "ok", message: executable };
  if (!version) {
    return {
      check,
      level: "warning",
      message: `${executable} --version did not tell a version.`,
      fix: "Run that command to see whether the agent starts.",
    };
  }
  if (agentVersion && !isAtLeast(version, agentVersion.minimum)) {
    return {
      check,
      level: "error",
      message: `${executable} is ${version}; the integration needs ${agentVersion.minimum} or newer.`,
      fix: `Update ${displayName}.`,
    };
  }
  return { check, level: "ok", message: `${executable} (${version})` };
}

function checkDirectory(integration: Integration, location: ConfigLocation): Finding {
  const check = "directory";
  const { dir, defaultDir, override } = location;
  const where = override ? `${dir} (from ${override})` : dir;
  const installedIn = (folder: string): boolean =>
    existsSync(join(folder, integration.changes[0].path));
  if (override && !installedIn(dir) && installedIn(defaultDir)) {
    return {
      check,
      level: "error",
      message: `The integration is in ${defaultDir}, but the directory in use is ${where}.`,
      fix: `Run ${installCommand(integration)} with ${override} set as it is for the agent.`,
    };
  }
  const required = join(dir, integration.configDir.requires ?? "");
  if (!existsSync(required)) {
    return {
      check,
      level: "error",
      message: `${existsSync(dir) ? required : where} does not exist.`,
      fix: `Run \`nagi integration install ${integration.id} --create-dir\`.`,
    };
  }
  return { check, level: "ok", message: where };
}

function checkAccount({ dir }: ConfigLocation): Finding[] {
  const owner = existsSync(dir) ? statSync(dir).uid : undefined;
  const user = process.getuid?.();
  if (owner === undefined || owner === user) return [];
  return [
    {
      check: "account",
      level: "error",
      message: `${dir} belongs to user ${owner}, but this is user ${user}.`,
      fix: "Run Nagi and the agent as one user, without sudo, and install as that user.",
    },
  ];
}

/** Whether we can parse the agent's files, and whether the agent itself would accept them. */
async function checkConfig(integration: Integration, location: ConfigLocation): Promise<Finding[]> {
  const check = "config";
  try {
    const { files, warnings } = await inspect(location, (plan) => {
      for (const change of integration.changes) change.install(plan, integration.installation);
    });
    const paths = files.filter((file) => !file.owned && file.before !== undefined);
    if (warnings.length === 0 && paths.length > 0) {
      return [{ check, level: "ok", message: paths.map(({ path }) => path).join(", ") }];
    }
    const fix = `Mend the file, then restart ${integration.displayName}.`;
    return warnings.map((message) => ({ check, level: "error", message, fix }));
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return [{ check, level: "error", message: `${error.message}.`, fix: error.fix }];
  }
}

function checkRegistration(integration: Integration, status: IntegrationStatus): Finding {
  const check = "registration";
  const { state, path, installedVersion, version, reason } = status;
  if (state === "current") return { check, level: "ok", message: `${path} (v${installedVersion})` };
  const older = installedVersion === undefined ? "unmarked" : `v${installedVersion}`;
  const message =
    state === "not-installed"
      ? `${path} is not installed.`
      : `${path} is not current: ${reason ?? `it is ${older}, and this release has v${version}`}.`;
  return { check, level: "error", message, fix: `Run ${installCommand(integration)}.` };
}

async function checkTraps(
  { checks = [] }: Integration,
  location: ConfigLocation,
): Promise<Finding[]> {
  let findings: Finding[] = [];
  await inspect(location, (plan) => {
    findings = checks.map((trap) => {
      const fault = runCheck(trap, plan, location);
      if (!fault) return { check: trap.name, level: "ok", message: trap.passed };
      const level = fault.uncertain ? "warning" : "error";
      return { check: trap.name, level, message: fault.problem, fix: fault.fix };
    });
  });
  return findings;
}

async function findAgent(
  { process }: Agent,
  location: ConfigLocation,
): Promise<{ executable?: string; version?: string }> {
  const executable = findExecutable(process, location.env);
  const asked = process.noVersionFlag ? undefined : executable;
  return { executable, version: asked && (await readAgentVersion(asked, location)) };
}

function limitsOf({ limits = [] }: Pick<Integration, "limits">): Finding[] {
  return limits.map((message) => ({ check: "limit", level: "note", message }));
}

/** With no integration, only the agent itself can be missing. */
export async function diagnoseScreenOnly(
  definition: ScreenOnlyDefinition,
  location: ConfigLocation,
): Promise<Finding[]> {
  const { executable, version } = await findAgent(definition, location);
  const message = "There is nothing to install. Nagi reads this agent's state from its screen.";
  return [
    checkExecutable(definition, executable, version),
    { check: "registration", level: "ok", message },
    ...limitsOf(definition),
  ];
}

/** Follows the way from the agent to a socket, and says where it breaks. */
export async function diagnose(
  integration: Integration,
  location: ConfigLocation,
): Promise<Finding[]> {
  const { executable, version } = await findAgent(integration, location);
  const status = await readStatus(integration, location, version ? [version] : undefined);
  const installed = status.state !== "not-installed";
  return [
    checkExecutable(integration, executable, version),
    checkDirectory(integration, location),
    ...checkAccount(location),
    ...(await checkConfig(integration, location)),
    checkRegistration(integration, status),
    ...(installed ? await checkTraps(integration, location) : []),
    ...(installed ? await checkDelivery(integration, status.path, location) : []),
    ...limitsOf(integration),
  ];
}
