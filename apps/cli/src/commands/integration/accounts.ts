import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import { resolvePaths } from "@nagi/protocol/client";
import type { Profile, Profiles } from "@nagi/server/config";
import { quote } from "shell-quote";
import { installsFile } from "../../added/location.js";
import { CliError, complain, UsageError } from "../../output/failure.js";
import { selectAdapter } from "../../select-adapters.js";
import { isInstalled } from "./describe.js";

/** One config directory of one agent. With only `adapter`, it is the one that this shell selects. */
export interface Account {
  adapter: IntegrationAdapter;
  /** The environment that selects it. */
  env?: Environment;
  profile?: string;
  /** For one that is no profile's: its directory, and what to put before a command to select it. */
  elsewhere?: { dir: string; prefix: string };
}

type Warn = (message: string) => void;

const warnOnStderr: Warn = (message) => complain(`warning: ${message}`);

/** `claude`, `claude [work]` or `claude [/home/me/.claude-old]`. */
export function nameOf({ adapter, profile, elsewhere }: Account, agent = adapter.id): string {
  const which = profile ?? elsewhere?.dir;
  return which === undefined ? agent : `${agent} [${which}]`;
}

/** The `nagi integration` command that acts on this account. */
export function commandFor({ adapter, profile, elsewhere }: Account, verb: string): string {
  const option = profile === undefined ? "" : ` --profile ${profile}`;
  return `${elsewhere?.prefix ?? ""}nagi integration ${verb} ${adapter.id}${option}`;
}

export async function directoryOf({ adapter, env }: Account): Promise<string> {
  return (await adapter.detect({ env })).configDir;
}

async function readProfiles(adapters: readonly IntegrationAdapter[]): Promise<Profiles> {
  const config = await import("@nagi/server/config");
  return config.readProfiles(resolvePaths({ session: "default" }).configFile, adapters, homedir());
}

function accountOf(
  { name, agent, env }: Profile,
  adapters: readonly IntegrationAdapter[],
): Account {
  return {
    adapter: selectAdapter(agent, adapters),
    env: { ...process.env, ...env },
    profile: name,
  };
}

/** The accounts that a command names: agents as this shell selects them, or one profile. */
export async function namedAccounts(
  ids: readonly string[],
  profile: string | undefined,
  adapters: readonly IntegrationAdapter[],
): Promise<Account[]> {
  const named = [...new Set(ids)].map((id) => ({ adapter: selectAdapter(id, adapters) }));
  if (profile === undefined) return named;
  const picked = await readProfiles(adapters)
    .then((profiles) => profiles.pick(profile))
    .catch(({ message }: Error) => Promise.reject(new CliError(message)));
  const stranger = ids.find((id) => id !== picked.agent);
  if (stranger)
    throw new UsageError(`The profile ${profile} is for ${picked.agent}, not ${stranger}.`);
  return [accountOf(picked, adapters)];
}

/** Every profile, and every other directory that was installed into. It never throws. */
export async function otherAccounts(
  adapters: readonly IntegrationAdapter[],
  warn: Warn = warnOnStderr,
): Promise<Account[]> {
  const orNone = ({ message }: Error): Account[] => {
    warn(`${message.replace(/\.$/, "")}. Its accounts were skipped.`);
    return [];
  };
  const profiles = await profileAccounts(adapters, warn).catch(orNone);
  const found = [
    ...(await recordedAccounts(adapters).catch(orNone)),
    ...(await usualAccounts(adapters)),
  ];
  const known = [...adapters.map((adapter) => ({ adapter })), ...profiles];
  const elsewhere = await distinct([
    ...known.filter((each) => found.some(({ adapter }) => adapter === each.adapter)),
    ...found,
  ]);
  return [...profiles, ...elsewhere.filter((account) => account.elsewhere)];
}

/** Each agent as this shell selects it, and all other accounts. Two may have one directory. */
export async function everyAccount(
  adapters: readonly IntegrationAdapter[],
  warn?: Warn,
): Promise<Account[]> {
  return [...adapters.map((adapter) => ({ adapter })), ...(await otherAccounts(adapters, warn))];
}

/** The first account for each directory of each agent. */
export async function distinct(accounts: readonly Account[]): Promise<Account[]> {
  const keys = await Promise.all(
    accounts.map(async (account) =>
      accounts.some((other) => other !== account && other.adapter === account.adapter)
        ? `${account.adapter.id} ${await directoryOf(account)}`
        : account.adapter.id,
    ),
  );
  return accounts.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
}

async function profileAccounts(
  adapters: readonly IntegrationAdapter[],
  warn: Warn,
): Promise<Account[]> {
  // Shell start-up files wait for `status`, and most users have no profile to parse.
  const { configFile } = resolvePaths({ session: "default" });
  if (!existsSync(configFile) || !readFileSync(configFile, "utf8").includes("profiles")) return [];
  const { usable, faults } = await readProfiles(adapters);
  for (const { message } of faults) warn(message);
  return usable.map((profile) => accountOf(profile, adapters));
}

/** This shell's environment, without the variables that choose the agent's directory. */
function neutralEnvironment({ restore }: IntegrationAdapter): Environment {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !restore.keepEnv.includes(name)),
  );
}

async function elsewhereAccount(
  adapter: IntegrationAdapter,
  env: Environment,
  prefix: string,
): Promise<Account[]> {
  const { configDir: dir, configDirExists } = await adapter.detect({ env });
  return configDirExists ? [{ adapter, env, elsewhere: { dir, prefix } }] : [];
}

async function recordedAccounts(adapters: readonly IntegrationAdapter[]): Promise<Account[]> {
  if (!existsSync(installsFile())) return [];
  const installs = await (await import("./install-record.js")).withInstalls();
  const accounts = installs.map(({ agent, variable, value }) => {
    const adapter = adapters.find(({ id }) => id === agent);
    if (!adapter) return [];
    const env = { ...neutralEnvironment(adapter), [variable]: value };
    return elsewhereAccount(adapter, env, `${variable}=${quote([value])} `);
  });
  return (await Promise.all(accounts)).flat();
}

/** The agents' default directories, where this shell selects another and Nagi is installed in them. */
async function usualAccounts(adapters: readonly IntegrationAdapter[]): Promise<Account[]> {
  const accounts = adapters.map(async (adapter) => {
    const set = adapter.restore.keepEnv.filter((name) => process.env[name]);
    const env = set.length > 0 && neutralEnvironment(adapter);
    if (!env || !isInstalled(await adapter.status({ env }))) return [];
    return elsewhereAccount(adapter, env, `env ${set.map((name) => `-u ${name} `).join("")}`);
  });
  return (await Promise.all(accounts)).flat();
}
