import { realpath } from "node:fs/promises";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { Arguments, Cover, Launch, Profile, StartedCommand } from "../model/launch.js";
import { isInSight, SIGNS_OF_SIGHT, saveVariables, variableNames } from "../model/variables.js";
import { type IdentifiedAgent, identifyAgent, isAgentPath } from "../process/identify-agent.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { ProcessInfo } from "../process/process-table.js";
import { findProgram, findProgramFile } from "../support/paths.js";
import { assigns, readScript } from "./agent-script.js";
import { keptFlags, UNSEEN } from "./kept-flags.js";
import { commandOf, findLauncher, isHarmless, programName, relaysShell } from "./launchers.js";
import { namedKeys } from "./named-keys.js";
import { findCover, partsOf } from "./profile-command.js";

/** All that is known of how one running agent was started. */
export interface Sighting {
  adapter: IntegrationAdapter;
  /** The pane's first process. */
  panePid: number;
  /** The job that the agent is in, leader first. */
  job: readonly ProcessInfo[];
  started: StartedCommand | undefined;
  /** The agent's own arguments, if they were seen before it could overwrite them. */
  seen: Arguments | undefined;
  profiles: readonly Profile[];
  /** What the server gives its panes. */
  paneEnv: Environment;
}

/** Reads some variables of the environment that a program was started with. */
type Variables = (names: readonly string[]) => Promise<Environment>;

/** The way from the user's shell to the agent. */
interface Route {
  /** False for an agent that its launcher hides, as `ssh` does. */
  visible: boolean;
  pid: number;
  /** Where the agent was started. */
  directory: string;
  variables: Variables;
  /** The agent's own arguments, from the best source that has them. */
  own: Arguments | undefined;
  /** The outermost launcher's whole command. */
  launcher?: Arguments & { variables: Variables };
  /** The shell script that the agent's name led to. */
  script?: { file: string; text: string };
}

/** The agent itself within a job, whatever `NAGI_AGENT` says of the processes around it. */
export function findAgentIn(
  job: readonly ProcessInfo[],
  adapter: IntegrationAdapter,
): IdentifiedAgent | undefined {
  const unlabelled = job.map((process) => ({ ...process, agentOverride: undefined }));
  return identifyAgent(unlabelled, [adapter]);
}

/** Works out what a resume of a running agent must repeat, and what it cannot. */
export async function readLaunch(inspector: ProcessInspector, sighting: Sighting): Promise<Launch> {
  const { adapter, started } = sighting;
  const route = await traceRoute(inspector, sighting);
  const { launcher, script } = route;
  const cover = started?.cover ?? (await coverOfTyped(route, sighting));

  // A profile's launcher and flags will be there again, so only what the user added is saved.
  const split = started?.cover ? false : ((launcher ?? route.own)?.split ?? false);
  const added = cover ? { args: cover.args, split } : route.own;
  const variables = started?.cover
    ? fixed(started.env)
    : (cover && launcher ? launcher : route).variables;
  const flags = saveFlags(added, route, cover, adapter);
  return {
    ...flags,
    ...(await saveEnvironment(variables, flags.flags, route, sighting)),
    cwd: await inspector.source.cwd(route.pid),
    script: script?.file,
    launcher: cover ? launcherOf(cover.profile, adapter) : launcher && programName(launcher.args),
    profile: cover?.profile.name,
    launcher_only: cover?.launcherOnly || undefined,
  };
}

async function traceRoute(inspector: ProcessInspector, sighting: Sighting): Promise<Route> {
  const { adapter, job, started, seen, panePid, paneEnv } = sighting;
  const agent = findAgentIn(job, adapter);
  const first =
    job.find((each) => (agent ? each.pid === agent.pid : !isHarmless(each.argv))) ?? job[0];
  const pid = first?.pid ?? panePid;
  const of =
    (each: number): Variables =>
    (names) =>
      inspector.environment(each, names);
  const { PWD = "", PATH, NAGI_ENV } = await of(pid)(["PWD", "PATH", "NAGI_ENV"]);
  const directory = await realpath(PWD).catch(async () => (await inspector.source.cwd(pid)) ?? "/");
  const direct = started?.agent?.id === adapter.id ? started.agent : undefined;
  // macOS shows no environment of an agent that has renamed itself, or of a script in its own `sh`.
  const variables = started && direct?.program && !NAGI_ENV ? fixed(started.env) : of(pid);
  const own = direct ? { args: direct.args, split: false } : seen;
  const route: Route = { visible: agent !== undefined, pid, directory, variables, own };

  const chain = await inspector.lineage(agent?.pids.at(-1) ?? pid, panePid);
  const outer = findLauncher(chain, agent?.pids ?? [], paneEnv.SHELL);
  // The first process of the chain is the pane's shell, and the second is what Nagi started.
  if (started?.launcher && !relaysShell(chain, 1)) {
    route.launcher = { args: started.launcher, split: false, variables: fixed(started.env) };
  } else if (outer) {
    // The environment of a program such as `sudo` cannot be read.
    const readable = isInSight(await of(outer.pid)(SIGNS_OF_SIGHT));
    const variables = of(readable ? outer.pid : pid);
    route.launcher = { args: outer.argv, split: inspector.source.splitsArguments, variables };
  } else {
    // A script that has replaced itself with the agent can only be looked up again.
    const running = findProgram(commandOf(first?.argv ?? [])[0] ?? "", directory, PATH);
    const byName = findProgram(adapter.process.executables[0], directory, PATH);
    const files = direct?.program ? [direct.program] : [running, byName];
    [route.script] = files.flatMap((file) => {
      const text = file && readScript(file);
      return file && text ? { file, text } : [];
    });
  }
  return route;
}

function fixed(env: Environment): Variables {
  return async () => env;
}

/** The profile that covers a command which was not started with one. */
async function coverOfTyped(route: Route, sighting: Sighting): Promise<Cover | undefined> {
  const { launcher, script, own, directory } = route;
  const { adapter, profiles, paneEnv } = sighting;
  const names = variableNames(adapter.restore);
  const line =
    launcher ??
    (own && { ...own, args: [script?.file ?? adapter.process.executables[0], ...own.args] });
  if (!line) return undefined;
  // With no launcher, only a profile that chooses an account or a program is worth naming.
  const candidates = profiles.filter(
    ({ env, command }) =>
      launcher ?? (command[0]?.includes("/") || names.some((name) => name in env)),
  );
  const env = await (launcher ?? route).variables([...names, "PATH"]);
  const find = (word: string): string | undefined => findProgramFile(word, directory, env.PATH);
  const typed = { argv: line.args, split: line.split, args: own?.args, env, find };
  return findCover(typed, candidates, adapter, paneEnv);
}

function saveFlags(
  given: Arguments | undefined,
  { directory, visible }: Route,
  cover: Cover | undefined,
  adapter: IntegrationAdapter,
): Pick<Launch, "flags" | "started_in" | "lost" | "left_out" | "files"> {
  const { restore } = adapter;
  const fromProfile = cover && !cover.launcherOnly ? partsOf(cover.profile, adapter).flags : [];
  const kept = keptFlags({ args: [], split: false, ...given, directory }, restore, fromProfile);
  // Arguments that were overwritten before they were seen are as good as unknown flags.
  if (!given && visible) (restore.neverAsks ? kept.lost : kept.leftOut).push(UNSEEN);
  const listed = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  return {
    flags: kept.flags,
    started_in: kept.relative ? directory : undefined,
    lost: listed(kept.lost),
    left_out: listed(kept.leftOut),
    files: listed(kept.files),
  };
}

async function saveEnvironment(
  variables: Variables,
  flags: readonly string[],
  { script }: Route,
  { adapter, paneEnv }: Sighting,
): Promise<ReturnType<typeof saveVariables>> {
  const { keepEnv, credentialEnv = [] } = adapter.restore;
  const account = { HOME: paneEnv.HOME, ...(await variables(keepEnv)) };
  // A key that the agent's own script sets will be set again.
  const keys = [...credentialEnv, ...(await namedKeys(adapter, account, flags))].filter(
    (name) => !script || !assigns(script.text, name),
  );
  const restore = { ...adapter.restore, credentialEnv: keys };
  return saveVariables(await variables([...variableNames(restore), ...SIGNS_OF_SIGHT]), restore);
}

function launcherOf({ command }: Profile, adapter: IntegrationAdapter): string | undefined {
  const [program = ""] = commandOf(command);
  return isAgentPath(program, adapter.process) ? undefined : program.split("/").at(-1);
}
