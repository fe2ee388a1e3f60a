import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Environment, IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import type { Hold } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { Cover, Launch } from "../model/launch.js";
import type { Conversation } from "../model/tracked-state.js";
import { type RestoredVariables, restoreVariables, savedVariables } from "../model/variables.js";
import { isAgentPath } from "../process/identify-agent.js";
import type { Log } from "../support/log.js";
import { canEnter, findProgram } from "../support/paths.js";
import { messageOf } from "../support/server-error.js";
import { bypasses } from "./agent-script.js";
import { adviceFor, differencesOf, listFlags, overruled, profileOf, shellLine } from "./holds.js";
import { afterMove, keptFlags, withoutWidening } from "./kept-flags.js";
import { partsOf, profileCommand } from "./profile-command.js";
import type { ResumeEnvironments } from "./resume-environments.js";

/** An adapter that never answers must not hold up the other panes. */
const ANSWER_LIMIT_MS = 3000;

/** How to reopen a conversation. */
export interface Resume {
  argv: string[];
  env: Environment;
  cover?: Cover;
  /** The same, as the user would type it. */
  typed: string;
  /** Sentences on what differs, although not enough to hold the resume. */
  notes: string[];
  /** The launch from now on, if a hold was overruled. */
  launch?: Launch;
}

/** Why a conversation should not be reopened, and what the user can do instead. */
export interface Refusal {
  fault: string;
  /** Set if the user may overrule it. */
  hold?: Hold;
}

export type ResumePlan = (Resume | Refusal) & { cwd: string };

export async function askInTime<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  const late = setTimeout(ANSWER_LIMIT_MS, new Error("no answer in time"), { ref: false });
  return Promise.race([ask(), late.then((error) => Promise.reject(error))]);
}

/** Plans the resumes of one restore, asking each adapter for its status once per account. */
export class ResumePlanner {
  readonly #statuses = new Map<string, Promise<IntegrationStatus | undefined>>();

  constructor(
    private readonly settings: Settings,
    private readonly environments: ResumeEnvironments,
    private readonly log: Log,
  ) {}

  /**
   * @param paneCwd Where to resume an agent whose own directory is not known.
   * @param anyway Overrules a hold, and leaves out the flags that widen the agent's rights.
   */
  async plan(conversation: Conversation, paneCwd: string, anyway = false): Promise<ResumePlan> {
    const { launch: saved = { flags: [], env: {} } } = conversation;
    const last = saved.cwd ?? paneCwd;
    const adapter = this.settings.catalog.find(conversation.agent)?.adapter;
    if (!adapter) return { cwd: last, fault: `there is no adapter for ${conversation.agent}` };
    const from = saved.started_in ?? last;
    const { flags: args, cwd } = afterMove(saved.flags, adapter.restore, { from, to: last });
    // Elsewhere, the agent would carry on its work on the wrong files.
    if (!canEnter(cwd)) return { cwd, fault: `its directory ${cwd} is gone` };
    const command = commandFor(adapter, conversation);
    if ("fault" in command) return { cwd, ...command };

    // The file may be older than the adapter's lists, or edited.
    const { flags, lost, leftOut } = keptFlags(
      { args, split: false, directory: cwd },
      adapter.restore,
    );
    const launch = {
      ...saved,
      flags,
      lost: [...(saved.lost ?? []), ...lost],
      left_out: [...(saved.left_out ?? []), ...leftOut],
    };
    return { cwd, ...(await this.#compare(adapter, launch, command, { cwd, anyway })) };
  }

  /** Compares a launch with what its agent would get now. */
  async #compare(
    adapter: IntegrationAdapter,
    launch: Launch,
    command: readonly string[],
    { cwd, anyway }: { cwd: string; anyway: boolean },
  ): Promise<Resume | Refusal> {
    const { profiles, configFile } = this.settings;
    const { left_out: leftOut = [], launcher_only: launcherOnly = false } = launch;
    const profile = profileOf(launch, adapter.id, profiles.usable);
    const shell = await this.environments(launch);
    const now = { ...shell.env, ...profile?.env };
    const variables = restoreVariables(launch, adapter.restore, now);
    const env = { ...now, ...variables.changes };
    const outdated = await this.#outdated(adapter, env);
    if (outdated) return { fault: outdated };

    const argvWith = (flags: readonly string[]): string[] => {
      if (!profile) return [...command, ...flags];
      // The profile's own flags come only if the user gave them.
      const words = launcherOnly ? partsOf(profile, adapter).launcher : profile.command;
      return profileCommand({ ...profile, command: words }, [...command.slice(1), ...flags]);
    };
    const typed = (
      flags: readonly string[],
      name = launcherOnly ? undefined : profile?.name,
    ): string => {
      const saved = Object.entries(savedVariables(launch, adapter.restore));
      const given = name === undefined ? shell.env : now;
      const words =
        name === undefined
          ? argvWith(flags)
          : ["nagi", "run", "--profile", name, "--", ...command, ...flags];
      return shellLine(
        words,
        Object.fromEntries(saved.filter(([key, value]) => value !== given[key])),
      );
    };
    const argv = argvWith(launch.flags);
    const notes = [
      ...shell.notes,
      ...(leftOut.length > 0 ? [`Left out: ${listFlags(leftOut)}.`] : []),
    ];
    const [first = ""] = argv;
    const program = isAgentPath(first, adapter.process) && findProgram(first, cwd, env.PATH);
    const script =
      program && launch.script && bypasses(program, launch.script) ? launch.script : undefined;

    const differences = [
      ...differencesOf(launch, profile),
      ...(script ? [`it ran as ${script}, and its name now leads to ${program}`] : []),
      ...lossesOf(launch, variables),
    ];
    if (differences.length > 0) {
      const uncovered = profile ? undefined : (launch.profile ?? launch.launcher ?? script);
      const secrets = [...variables.missing, ...variables.changed];
      const held = { adapter, launch, uncovered, secrets, configFile, typed };
      if (anyway) {
        const reduced = overruled(held, profile);
        const resume = await this.#compare(adapter, reduced, command, { cwd, anyway: false });
        return "fault" in resume ? resume : { ...resume, launch: reduced };
      }
      const advice = [...notes, ...adviceFor(held)];
      const without = withoutWidening(launch.flags, adapter.restore).removed;
      return { fault: differences.join("; "), hold: { differences, advice, without } };
    }
    // No engine can start it, and a pane that does not start fails the whole restore.
    if ([...argv, ...Object.values(env)].some((text) => text?.includes("\0"))) {
      return { fault: "its command or one of its variables holds a NUL character" };
    }
    const cover = profile && { profile, args: launch.flags, launcherOnly };
    return { argv, env, cover, notes, typed: typed(launch.flags) };
  }

  async #outdated(adapter: IntegrationAdapter, env: Environment): Promise<string | undefined> {
    const { id, restore } = adapter;
    const key = JSON.stringify([id, restore.keepEnv.map((name) => env[name])]);
    // A status that cannot be had is no evidence of an old integration.
    const asked =
      this.#statuses.get(key) ??
      askInTime(() => adapter.status({ env })).catch((error: unknown) => {
        this.log.error(`checking the ${id} integration`, error);
        return undefined;
      });
    this.#statuses.set(key, asked);
    const status = await asked;
    const installed = status?.installedVersion ?? (status?.state === "outdated" ? 0 : undefined);
    if (installed === undefined || installed >= restore.minimumVersion) return undefined;
    const version = installed === 0 ? "legacy" : `v${installed}`;
    const account = restore.keepEnv.flatMap((name) => (env[name] ? [[name, env[name]]] : []));
    const install = shellLine(["nagi", "integration", "install", id], Object.fromEntries(account));
    return `the ${id} integration is outdated (${version} < v${restore.minimumVersion}). Update it with: ${install}`;
  }
}

function commandFor(
  adapter: IntegrationAdapter,
  { id, path, fresh }: Conversation,
): string[] | Refusal {
  if (fresh) return [adapter.process.executables[0]];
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
