import { realpath } from "node:fs/promises";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { Profile } from "../config/index.js";
import { findEntryScript } from "../process/entry-script.js";
import { identifyAgent, isAgentPath } from "../process/identify-agent.js";
import type { ProcessInfo, ProcessInspector } from "../process/process-info.js";
import { keptFlags, UNNAMED } from "./kept-flags.js";
import type { Launch } from "./launch.js";
import {
  commandOf,
  findLauncher,
  findProgramFile,
  isHarmless,
  programName,
  readStartedCommand,
  relaysShell,
} from "./launchers.js";
import { type Cover, findCover, partsOf } from "./profile-command.js";
import { saveVariables, variableNames } from "./variables.js";

/** A command that Nagi started. It may hold prompts and keys, so it stays in memory. */
export interface StartedCommand {
  argv: readonly string[];
  env: Environment;
  cwd: string;
  /** The profile that `argv` was made from. */
  cover?: Cover;
}

/** An agent's own arguments, as they were seen before it could overwrite them. */
export interface SeenArguments {
  args: readonly string[];
  split: boolean;
}

/** All that is known of how one running agent was started. */
export interface Sighting {
  adapter: IntegrationAdapter;
  /** The pane's first process. */
  panePid: number;
  /** The job that the agent is in, leader first. */
  job: readonly ProcessInfo[];
  started: StartedCommand | undefined;
  seen: SeenArguments | undefined;
  profiles: readonly Profile[];
  /** What the server gives its panes. */
  paneEnv: Environment;
}

/** The agent itself within a job, whatever `NAGI_AGENT` says of the processes around it. */
export function findAgentIn(
  job: readonly ProcessInfo[],
  adapter: IntegrationAdapter,
): ReturnType<typeof identifyAgent> {
  return identifyAgent(
    job.map((process) => ({ ...process, agentOverride: undefined })),
    [adapter],
  );
}

/** Works out what a resume of a running agent must repeat, and what it cannot. */
export async function readLaunch(inspector: ProcessInspector, sighting: Sighting): Promise<Launch> {
  const { adapter, job, started, seen, profiles, paneEnv } = sighting;
  const { restore } = adapter;
  const agent = findAgentIn(job, adapter);
  // An agent that is out of sight, as behind `ssh`, has only its launcher in the job.
  const pid = agent?.pid ?? (job.find(({ argv }) => !isHarmless(argv)) ?? job[0])?.pid ?? 0;
  const chain = await inspector.lineage(agent?.pids.at(-1) ?? pid, sighting.panePid);
  const variablesOf = (each: number): Promise<Environment> =>
    inspector.environment(each, [...variableNames(restore), "PATH", "PWD"]);
  const agentEnv = await variablesOf(pid);
  const cwd = await inspector.cwd(pid);
  const directory = await realpath(agentEnv.PWD ?? "").catch(() => cwd ?? "/");

  const own = chain.filter((each) => agent?.pids.includes(each.pid));
  const wrapper = own.length > 1 && isOtherScript(own[0], agentEnv.PATH) ? own[0] : undefined;
  const outer = findLauncher(chain, agent?.pids ?? [], paneEnv.SHELL) ?? wrapper;
  // The first process of the chain is the pane's shell, and the second is what Nagi started.
  const { args: startedArgs, launcher: startedLauncher } =
    started && !relaysShell(chain, 1)
      ? readStartedCommand(started.argv, adapter, (word) =>
          findProgramFile(word, started.cwd, started.env.PATH),
        )
      : {};
  const launcherArgv = startedLauncher ?? outer?.argv;
  const given = startedArgs ? { args: startedArgs, split: false } : seen;

  // A launcher may set variables for the agent, and will do so again.
  const outerEnv = outer ? await variablesOf(outer.pid) : {};
  const typedEnv =
    [startedLauncher && started?.env, outerEnv].find((env) => env?.NAGI_ENV) ?? agentEnv;
  const typed = {
    argv: launcherArgv ?? [adapter.process.executables[0], ...(given?.args ?? [])],
    args: given?.args,
    split: launcherArgv ? !startedLauncher && inspector.splitsArguments : (given?.split ?? false),
    env: typedEnv,
    find: (word: string) => findProgramFile(word, directory, typedEnv.PATH),
  };
  // With no launcher, only a profile that chooses an account is worth naming.
  const candidates = profiles.filter(
    ({ env }) => launcherArgv ?? (given && variableNames(restore).some((name) => name in env)),
  );
  const cover = started?.cover ?? findCover(typed, candidates, adapter, paneEnv);

  const line = cover ? { args: cover.args, split: !started?.cover && typed.split } : given;
  const fixed = cover && !cover.launcherOnly ? partsOf(cover.profile, adapter).flags : [];
  const kept = keptFlags({ args: [], split: false, ...line, directory }, restore, fixed);
  // Arguments that were overwritten before they were seen are as good as unknown flags.
  if (!line && agent && restore.neverAsks) kept.lost.push(UNNAMED);
  const listed = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  const env = started?.cover ? started.env : cover ? typedEnv : agentEnv;
  return {
    flags: kept.flags,
    ...saveVariables(env, restore),
    cwd,
    started_in: kept.changeDirectory ? directory : undefined,
    lost: listed(kept.lost),
    left_out: listed(kept.leftOut),
    files: listed(kept.files),
    launcher: cover
      ? launcherOf(cover.profile, adapter)
      : launcherArgv && programName(launcherArgv),
    profile: cover?.profile.name,
    launcher_only: cover?.launcherOnly || undefined,
  };
}

/** A script with the agent's name that starts the agent, and is not what that name leads to. */
function isOtherScript(process: ProcessInfo | undefined, path: string | undefined): boolean {
  if (!process || findEntryScript(process.argv)?.kind !== "shell") return false;
  return !process.realPaths?.includes(findProgramFile(programName(process.argv), "/", path) ?? "");
}

function launcherOf({ command }: Profile, adapter: IntegrationAdapter): string | undefined {
  const [program = ""] = commandOf(command);
  return isAgentPath(program, adapter.process) ? undefined : program.split("/").at(-1);
}
