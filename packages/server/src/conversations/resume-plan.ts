import { existsSync } from "node:fs";
import type { Environment, IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import type { Profile } from "../config/index.js";
import { canEnter } from "../panes/directories.js";
import { messageOf } from "../server-error.js";
import type { Services } from "../services.js";
import type { Session } from "../state/pane-state.js";
import { adviceFor, differencesOf, listFlags, profileOf, typedCommand } from "./holds.js";
import { keptFlags } from "./kept-flags.js";
import type { Launch } from "./launch.js";
import { type Cover, partsOf, profileCommand } from "./profile-command.js";
import { ResumeEnvironments } from "./resume-environments.js";
import { type RestoredVariables, restoreVariables, savedVariables } from "./variables.js";

/** An adapter that never answers must not hold up the other panes. */
const ANSWER_LIMIT_MS = 3000;

/** How to reopen a session. */
export interface Resume {
  argv: string[];
  env: Environment;
  cover?: Cover;
  /** The same, as the user would type it. */
  typed: string;
  /** Sentences on what differs, although not enough to hold the resume. */
  notes: string[];
}

/** Why a session should not be reopened, and what the user can do instead. */
export interface Refusal {
  fault: string;
  advice?: string[];
}

export type ResumePlan = Resume | Refusal;

export async function askInTime<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("no answer in time")), ANSWER_LIMIT_MS);
  });
  try {
    return await Promise.race([ask(), late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Plans the resumes of one restore, asking each adapter for its status once per account. */
export class ResumePlanner {
  readonly #services: Services;
  readonly #environments: ResumeEnvironments;
  readonly #statuses = new Map<string, Promise<IntegrationStatus | undefined>>();

  constructor(services: Services) {
    this.#services = services;
    this.#environments = new ResumeEnvironments(services);
  }

  async plan(session: Session, cwd: string): Promise<ResumePlan> {
    const { catalog, profiles } = this.#services;
    const adapter = catalog.find(session.agent)?.adapter;
    if (!adapter) return { fault: `there is no adapter for ${session.agent}` };
    // Elsewhere, the agent would carry on its work on the wrong files.
    if (!canEnter(cwd)) return { fault: `its directory ${cwd} is gone` };

    const { launch = { flags: [], env: {} } } = session;
    const profile = profileOf(launch, adapter.id, profiles.latest.usable);
    const shell = await this.#environments.of(launch);
    const now = { ...shell.env, ...profile?.env };
    const variables = restoreVariables(launch, adapter.restore, now);
    const env = { ...now, ...variables.changes };
    const outdated = await this.#outdated(adapter, env);
    if (outdated) return { fault: outdated };
    const command = resumeCommand(adapter, session);
    if ("fault" in command) return command;

    // The file may be older than the adapter's lists, or edited.
    const kept = keptFlags({ args: launch.flags, split: false, directory: cwd }, adapter.restore);
    const lost = [...(launch.lost ?? []), ...kept.lost];
    const leftOut = [...(launch.left_out ?? []), ...kept.leftOut];
    const notes = [
      ...shell.notes,
      ...(leftOut.length > 0 ? [`Left out: ${listFlags(leftOut)}.`] : []),
    ];
    const saved = Object.entries(savedVariables(launch, adapter.restore));
    const unlikeShell = Object.fromEntries(saved.filter(([name, value]) => value !== now[name]));

    const differences = [
      ...differencesOf({ ...launch, lost }, profile),
      ...lossesOf(launch, variables),
    ];
    if (differences.length > 0) {
      const advice = adviceFor({
        adapter,
        launch: { ...launch, lost },
        profile,
        command,
        flags: kept.flags,
        variables: unlikeShell,
        secrets: [...variables.missing, ...variables.changed],
        configFile: this.#services.paths.configFile,
      });
      return { fault: differences.join("; "), advice: [...notes, ...advice] };
    }

    const plain = [...command, ...kept.flags];
    const cover = profile && {
      profile,
      args: plain.slice(1),
      launcherOnly: launch.launcher_only ?? false,
    };
    const argv = cover ? profileCommand(asLaunched(cover, adapter), cover.args) : plain;
    // No engine can start it, and a pane that does not start fails the whole restore.
    if ([...argv, ...Object.values(env)].some((text) => text?.includes("\0"))) {
      return { fault: "its command or one of its variables holds a NUL character" };
    }
    return { argv, env, cover, notes, typed: typedCommand(plain, {}, profile?.name) };
  }

  async #outdated(adapter: IntegrationAdapter, env: Environment): Promise<string | undefined> {
    const { id, restore } = adapter;
    const key = JSON.stringify([id, restore.keepEnv.map((name) => env[name])]);
    // A status that cannot be had is no evidence of an old integration.
    const asked =
      this.#statuses.get(key) ??
      askInTime(() => adapter.status({ env })).catch((error: unknown) => {
        this.#services.log.error(`checking the ${id} integration`, error);
        return undefined;
      });
    this.#statuses.set(key, asked);
    const status = await asked;
    const installed = status?.installedVersion ?? (status?.state === "outdated" ? 0 : undefined);
    if (installed === undefined || installed >= restore.minimumVersion) return undefined;
    const version = installed === 0 ? "legacy" : `v${installed}`;
    const account = restore.keepEnv.flatMap((name) => (env[name] ? [[name, env[name]]] : []));
    const install = typedCommand(
      ["nagi", "integration", "install", id],
      Object.fromEntries(account),
      undefined,
    );
    return `the ${id} integration is outdated (${version} < v${restore.minimumVersion}). Update it with: ${install}`;
  }
}

function resumeCommand(adapter: IntegrationAdapter, { id, path }: Session): string[] | Refusal {
  try {
    const command = adapter.resumeCommand({ id, path });
    if (command.length > 0 && command.every((arg) => typeof arg === "string")) return command;
    throw new Error("it is not a list of arguments");
  } catch (error) {
    return { fault: `the ${adapter.id} adapter gave no resume command: ${messageOf(error)}` };
  }
}

/** What the agent had at its launch, and would not get now. */
function lossesOf({ files = [] }: Launch, { missing, changed }: RestoredVariables): string[] {
  return [
    ...files.filter((file) => !existsSync(file)).map((file) => `its file ${file} is gone`),
    ...missing.map((name) => `it had ${name}, which is not set now`),
    ...changed.map((name) => `it had another ${name} than is set now`),
  ];
}

/** The profile without the flags that the user did not give. */
function asLaunched({ profile, launcherOnly }: Cover, adapter: IntegrationAdapter): Profile {
  return launcherOnly ? { ...profile, command: partsOf(profile, adapter).launcher } : profile;
}
