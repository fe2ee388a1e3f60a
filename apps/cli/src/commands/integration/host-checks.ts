import { statSync } from "node:fs";
import { homedir } from "node:os";
import type { Finding, IntegrationAdapter } from "@nagi/core";
import {
  type AgentInfo,
  ApiError,
  ConnectionError,
  NagiClient,
  type NagiPaths,
  PathError,
  resolvePaths,
} from "@nagi/protocol/client";
import { ConfigError, readConfig, readProfiles } from "@nagi/server/config";
import { nagiFor } from "../../output/help.js";
import { checkOutside } from "./outside-checks.js";

async function checkConfig(
  file: string,
  adapters: readonly IntegrationAdapter[],
): Promise<Finding[]> {
  const check = "config";
  try {
    const { warnings } = await readConfig(file);
    const fix = "Correct or remove it.";
    const { faults } = await readProfiles(file, adapters, homedir());
    return [
      ...warnings.map((message): Finding => ({ check, level: "warning", message, fix })),
      ...faults.map(({ message, fix }): Finding => ({ check, level: "error", message, fix })),
    ];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return [{ check, level: "error", message: error.message, fix: error.fix }];
  }
}

function checkSocketOwner(socketPath: string): Finding[] {
  let owner: number;
  try {
    owner = statSync(socketPath).uid;
  } catch {
    return [];
  }
  const user = process.getuid?.();
  if (owner === user) return [];
  return [
    {
      check: "account",
      level: "error",
      message: `${socketPath} belongs to user ${owner}, but this is user ${user}.`,
      fix: "Run Nagi and the agent as one user, without sudo or su.",
    },
  ];
}

async function checkServer({ socketPath, session, logFile }: NagiPaths): Promise<Finding> {
  const check = "server";
  const nagi = nagiFor(session);
  try {
    const client = new NagiClient({ socketPath });
    const { version } = await client.request("ping", {});
    // A host other than Nagi's own server may know only `ping`.
    const info = await client.request("server.info", {}).catch(() => undefined);
    const warnings = info?.type === "server_info" ? info.server.warnings : [];
    const replaced = warnings.find((warning) => warning.includes("server restart"));
    return replaced
      ? { check, level: "warning", message: replaced, fix: `Run \`${nagi} server restart\`.` }
      : { check, level: "ok", message: `${socketPath} (${version})` };
  } catch (error) {
    if (error instanceof ConnectionError && error.code === "no_server") {
      return { check, level: "note", message: `No server is running. \`${nagi}\` starts one.` };
    }
    if (!(error instanceof ConnectionError || error instanceof ApiError)) throw error;
    return {
      check,
      level: "error",
      message: `The server at ${socketPath} does not answer properly: ${error.message}`,
      // A restart would first ask this server to stop.
      fix: `If this lasts, kill it and run \`${nagi} server start\`. The latest "listening" line of ${logFile} has its pid.`,
    };
  }
}

/** Variables outlive their pane in a tmux server, an editor or a daemon that was started from it. */
async function checkPane(env: NodeJS.ProcessEnv): Promise<Finding> {
  const check = "pane";
  const { NAGI_ENV, NAGI_SOCKET_PATH: socketPath, NAGI_PANE_ID: paneId } = env;
  const stale = (message: string): Finding => ({
    check,
    level: "error",
    message,
    fix: "Start the agent from a new Nagi pane, or unset the NAGI_* variables in this shell.",
  });
  if (!NAGI_ENV && !paneId) {
    return {
      check,
      level: "note",
      message:
        "This is not a Nagi pane. Outside one, agents report only while watch.outside is on.",
    };
  }
  if (NAGI_ENV !== "1" || !socketPath || !paneId) {
    return stale(
      "Hooks need NAGI_ENV=1, NAGI_SOCKET_PATH and NAGI_PANE_ID, and only some are set.",
    );
  }
  try {
    await new NagiClient({ socketPath }).request("pane.get", { pane_id: paneId });
    return { check, level: "ok", message: paneId };
  } catch (error) {
    if (error instanceof ApiError) {
      return stale(`NAGI_PANE_ID is stale: the server has no pane ${paneId}.`);
    }
    if (!(error instanceof ConnectionError)) throw error;
    return {
      ...stale(`NAGI_PANE_ID names ${paneId}, but no server answers at ${socketPath}.`),
      fix: "Run `nagi server start`. If the pane is gone, the variables are stale: unset NAGI_*.",
    };
  }
}

async function checkAgents(
  { socketPath, configFile }: NagiPaths,
  only: readonly string[] | undefined,
): Promise<Finding[]> {
  const client = new NagiClient({ socketPath });
  // The `server` check says why there is no answer, and an agent may end meanwhile.
  const listed = await client.request("agent.list", {}).catch(() => undefined);
  return [
    ...(await checkAccounts(client, listed?.agents ?? [], only)),
    ...(await checkOutside(client, listed?.agents, configFile, only)),
  ];
}

/** An agent may run under an account that no shell or profile of this command names. */
async function checkAccounts(
  client: NagiClient,
  agents: readonly AgentInfo[],
  only: readonly string[] | undefined,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { pane_id: target, agent = "", resumable } of agents) {
    if (resumable || (only && !only.includes(agent))) continue;
    const answer = await client.request("agent.explain", { target }).catch(() => undefined);
    const missing = answer?.explain.missing_integration;
    if (!missing) continue;
    findings.push({
      check: "agent",
      level: "error",
      message: `${agent} in pane ${target} uses ${missing.config_dir}, which has no integration, so it cannot be resumed.`,
      fix: `Run \`${missing.fix}\`, then start the agent again.`,
    });
  }
  return findings;
}

/**
 * What is wrong on Nagi's own side, and with the agents that it runs.
 * @param only The agents to look at. Default: all.
 */
export async function checkHost(
  session: string | undefined,
  adapters: readonly IntegrationAdapter[],
  only?: readonly string[],
): Promise<Finding[]> {
  try {
    const paths = resolvePaths({ session });
    const server = await checkServer(paths);
    return [
      ...(await checkConfig(paths.configFile, adapters)),
      ...checkSocketOwner(paths.socketPath),
      server,
      await checkPane(process.env),
      ...(server.level === "error" ? [] : await checkAgents(paths, only)),
    ];
  } catch (error) {
    if (!(error instanceof PathError)) throw error;
    return [
      {
        check: "server",
        level: "error",
        message: "There is no usable socket.",
        fix: error.message,
      },
    ];
  }
}
