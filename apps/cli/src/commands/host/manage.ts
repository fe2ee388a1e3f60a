import { isDeepStrictEqual } from "node:util";
import { HOST_NAME, HOST_NAME_RULE, type NagiPaths } from "@nagi/protocol/client";
import { readConfig } from "@nagi/server/config";
import type { Command } from "commander";
import { CliError, complain } from "../../output/failure.js";
import { saveSetting } from "../../ui/settings/save-setting.js";
import { callerEnvironment } from "../origin.js";
import { clientFor, pathsFor, printResult, request, startServerFor } from "../request.js";

/** Longer than a server waits for a hanging adapter. */
const RELOAD = { timeoutMs: 20_000 };

export async function add(command: Command, name: string, given: string[]): Promise<void> {
  const { configFile } = defaultPaths(command);
  if (!HOST_NAME.test(name)) {
    throw new CliError(`${JSON.stringify(name)} cannot name a host. Use ${HOST_NAME_RULE}.`);
  }
  const prefix = given.length > 0 ? given : ["ssh", name];
  const known = (await savedHosts(configFile)).get(name);
  if (known && !isDeepStrictEqual(known, prefix)) {
    throw new CliError(`There is a host ${name} already. Remove it with: nagi host remove ${name}`);
  }
  await startServerFor(command);
  const params = { name, command: prefix, caller_env: callerEnvironment() };
  const { host } = await request(command, "host.check", params);
  if (host.state === "lost") throw new CliError(`${host.problem}\nNo host was added.`);
  await explained(saveSetting(configFile, ["hosts", name], prefix));
  await reloadServer(command);
  const { length } = host.agents;
  const found = `It runs Nagi ${host.version}, with ${length} agent${length === 1 ? "" : "s"}.`;
  process.stdout.write(`Added ${name}. ${host.problem ?? found}\n`);
}

export async function remove(command: Command, name: string): Promise<void> {
  const { configFile } = defaultPaths(command);
  if (!(await savedHosts(configFile)).has(name)) {
    throw new CliError(`There is no host ${JSON.stringify(name)}. See them with: nagi host list`);
  }
  await explained(saveSetting(configFile, ["hosts", name], undefined));
  await reloadServer(command);
  process.stdout.write(`Removed ${name}. Its agents keep running.\n`);
}

export async function list(command: Command): Promise<void> {
  const saved = await savedHosts(defaultPaths(command).configFile);
  if (saved.size > 0) await startServerFor(command);
  else if (!(await hasLinks(command))) {
    return printResult(command, { type: "host_list", hosts: [] });
  }
  const params = { retry: true, wait: true, caller_env: callerEnvironment() };
  const result = await request(command, "host.list", params);
  await printResult(command, result);
  const linked = new Map(result.hosts.map((host) => [host.name, host.command]));
  if (!isDeepStrictEqual(linked, saved)) {
    complain("The hosts in config.toml have changed. Run: nagi server reload-config");
  }
}

/** A server keeps the hosts that were deleted from the file until it reads that again. */
function hasLinks(command: Command): Promise<boolean> {
  return clientFor(command)
    .request("host.list", {})
    .then(
      ({ hosts }) => hosts.length > 0,
      () => false,
    );
}

function defaultPaths(command: Command): NagiPaths {
  const paths = pathsFor(command);
  if (paths.session === undefined) return paths;
  throw new CliError("Only the default session has hosts. Use: nagi --session default host …");
}

async function savedHosts(configFile: string): Promise<Map<string, string[]>> {
  const { config } = await explained(readConfig(configFile));
  return new Map(Object.entries(config.hosts ?? {}));
}

/** A config that cannot be read or changed is the user's to mend. */
function explained<Value>(work: Promise<Value>): Promise<Value> {
  return work.catch((error: Error & { fix?: string }) => {
    throw error.fix === undefined ? error : new CliError(`${error.message}\n${error.fix}`);
  });
}

async function reloadServer(command: Command): Promise<void> {
  try {
    await clientFor(command).request("server.reload_config", {}, RELOAD);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "no_server") complain(`${message}\nRun: nagi server reload-config`);
  }
}
