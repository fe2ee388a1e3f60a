import { basename } from "node:path";
import type { IntegrationAdapter, ProcessFacts } from "@nagi/core";
import { findEntryScript, type Interpreted } from "./entry-script.js";
import type { ProcessInfo } from "./process-table.js";

type Recognisable = Pick<IntegrationAdapter, "id" | "aliases" | "process"> &
  Partial<Pick<IntegrationAdapter, "restore">>;

export interface IdentifiedAgent {
  /** The adapter's id. */
  agent: string;
  /** The outermost process that is this agent. */
  pid: number;
  /** That process and those it launched as itself. Not the copies that it runs as tools. */
  pids: number[];
  /** What follows the command. Unknown if it overwrote its arguments or is behind a wrapper. */
  args: string[] | undefined;
}

interface Match {
  process: ProcessInfo;
  agent: string;
  /** `wrapper`: a shell script, or anything named by `NAGI_AGENT` alone. */
  form: "wrapper" | "script" | "renamed" | "native";
  args: string[] | undefined;
}

/** Names the agent in a foreground group, whose processes come leader first. */
export function identifyAgent(
  processes: readonly ProcessInfo[],
  adapters: readonly Recognisable[],
): IdentifiedAgent | undefined {
  const matches = processes.flatMap((process) => matchByName(process, adapters) ?? []);
  const root = matchByOverride(processes, matches, adapters) ?? matches[0];
  if (!root) return undefined;

  const own = [root];
  for (const match of matches) {
    if (match.agent !== root.agent || match.process === root.process) continue;
    const launcher = nearestAbove(match.process, [root, ...matches], processes);
    if (launcher && own.includes(launcher) && launches(launcher, match)) own.push(match);
  }
  return {
    agent: root.agent,
    pid: root.process.pid,
    pids: own.map((match) => match.process.pid),
    args: own.find((match) => match.args)?.args,
  };
}

function matchByOverride(
  processes: readonly ProcessInfo[],
  matches: readonly Match[],
  adapters: readonly Recognisable[],
): Match | undefined {
  for (const process of processes) {
    const label = process.agentOverride?.trim().toLowerCase() ?? "";
    const agent = adapters.find(({ id, aliases }) => id === label || aliases.includes(label))?.id;
    if (!agent) continue;
    const named = matches.find((match) => match.process === process && match.agent === agent);
    return named ?? { process, agent, form: "wrapper", args: undefined };
  }
  return undefined;
}

function matchByName(process: ProcessInfo, adapters: readonly Recognisable[]): Match | undefined {
  const { argv, comm, executable, realPaths = [] } = process;
  // For a moment, a process that starts an agent has its name but no arguments, or those of `env`.
  if (argv.every((word) => word === "") || basename(argv[0] ?? "") === "env") return undefined;
  const interpreted = findEntryScript(argv, executable);
  const inline = interpreted?.kind === "runtime" && matchByText(process, interpreted, adapters);
  if (inline) return inline;
  const index = interpreted?.scriptIndex;
  const paths = [argv[0], argv[index ?? 0], comm, executable, ...realPaths];
  const adapter = adapters.find((each) =>
    paths.some((path) => path && isAgentPath(path, each.process)),
  );
  if (!adapter) return undefined;

  const agent = adapter.id;
  // `ps` does not show the interpreter of a renamed script, only a blank for each old argument.
  const blanked = argv.length > 2 && argv.slice(1).every((argument) => argument === "");
  if (!interpreted && !blanked) {
    const args = process.argvIs === "unread" ? undefined : argv.slice(1);
    return { process, agent, form: "native", args };
  }
  if (!interpreted || index === undefined) {
    return { process, agent, form: "renamed", args: undefined };
  }
  const form = interpreted.kind === "shell" ? "wrapper" : "script";
  return { process, agent, form, args: argv.slice(index + 1) };
}

/** Finds an agent that has no script, since its launcher hands the interpreter a text to run. */
function matchByText(
  process: ProcessInfo,
  { textIndex }: Interpreted,
  adapters: readonly Recognisable[],
): Match | undefined {
  if (textIndex === undefined) return undefined;
  const words = process.argv.slice(textIndex);
  const split = process.argvIs === "split";
  const length = split ? splitTextLength(words) : 1;
  const text = words.slice(0, length).join(" ");
  const adapter = adapters.find((each) =>
    each.process.inlineScripts?.some((part) => text.includes(part)),
  );
  if (!adapter) return undefined;
  // A bare prompt would run into a split text, and a word of that prompt could pass for a flag.
  const args = split && !adapter.restore?.noBarePrompt ? undefined : words.slice(length);
  return { process, agent: adapter.id, form: "script", args };
}

/** `ps` does not show where a text ends, so it is taken to reach to the first flag. */
function splitTextLength(words: readonly string[]): number {
  const flagAt = words.findIndex((word) => /^--?[a-z][\w-]*(=|$)/i.test(word));
  return flagAt === -1 ? words.length : flagAt;
}

/** Whether a command or script is this agent, by its name. */
export function isAgentPath(path: string, facts: ProcessFacts): boolean {
  // A title such as `npm exec @scope/agent` is no path.
  if (/^np[mx] /.test(path)) return false;
  // Outside a package, a script that shares an agent's name is likely the user's own.
  const extension = path.includes("/node_modules/") ? /\.(exe|[cm]?js)$/ : /\.exe$/;
  const file = basename(path);
  const names = [file, file.replace(/^\./, "").replace(extension, "")];
  return (
    [...facts.executables, ...(facts.names ?? [])].some((name) => names.includes(name)) ||
    (facts.scriptPaths ?? []).some((fragment) => path.includes(fragment))
  );
}

function nearestAbove(
  process: ProcessInfo,
  matches: readonly Match[],
  processes: readonly ProcessInfo[],
): Match | undefined {
  const earlier = processes.slice(0, processes.indexOf(process));
  const parent = earlier.find(({ pid }) => pid === process.parentPid);
  if (!parent) return undefined;
  return matches.find((each) => each.process === parent) ?? nearestAbove(parent, matches, earlier);
}

/** Tells a launcher that hands over to the agent from an agent that runs a copy of itself. */
function launches(launcher: Match, child: Match): boolean {
  if (launcher.form === "wrapper") return true;
  if (launcher.form !== "script" || child.process.parentPid !== launcher.process.pid) return false;
  return child.form === "native" || child.args?.join("\0") === launcher.args?.join("\0");
}
