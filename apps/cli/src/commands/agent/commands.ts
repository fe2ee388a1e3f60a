import { SPLIT_DIRECTIONS, type SplitDirection } from "@nagi/protocol/client";
import type { Command } from "commander";
import { UsageError } from "../../output/failure.js";
import { examples } from "../../output/help.js";
import {
  choiceOption,
  type LaunchOptions,
  printingCommand,
  withLaunchOptions,
} from "../options.js";
import { callerEnvironment, originFor } from "../origin.js";
import {
  type CommandOptions,
  commandParams,
  inDirectory,
  type PlaceOptions,
  warnIfShared,
  withCommand,
} from "../pane-command.js";
import { pathsFor, printResult, request, show } from "../request.js";
import { addAskingCommands } from "./asking-commands.js";

const TARGET =
  "a pane id, a terminal id, or a name or agent that only one pane has; HOST/TARGET on a host";

interface StartOptions extends LaunchOptions, CommandOptions, PlaceOptions {
  workspace?: string;
  tab?: string;
  split?: SplitDirection;
}

interface ExplainOptions {
  file?: string;
  agent?: string;
  title?: string;
  progress?: string;
}

export function addAgentCommands(program: Command): void {
  const agent = program
    .command("agent")
    .description("start agents and see what they are doing")
    .addHelpText(
      "after",
      examples({
        "nagi agent start reviewer --cwd ~/src/api -- claude": "",
        "nagi agent start login --worktree fix-login -- claude": "",
        "nagi agent list": "",
        'nagi agent ask reviewer "Review the last commit"': "",
        "nagi agent explain reviewer": "",
      }),
    );

  printingCommand(agent, "list", "list agents and their states")
    .option("--all-hosts", "also those of the machines in `nagi host list`")
    .action(async ({ allHosts }: { allHosts?: boolean }, command: Command) =>
      allHosts
        ? (await import("../host/all-agents.js")).listAllAgents(command)
        : show(command, "agent.list", {}),
    );

  printingCommand(agent, "get", "show one agent")
    .argument("<target>", TARGET)
    .action((target: string, _options: unknown, command: Command) =>
      show(command, "agent.get", { target }),
    );

  addAskingCommands(agent, TARGET);

  const start = printingCommand(agent, "start", "run an agent in a new pane")
    .usage("[options] <name> -- <command...>")
    .showHelpAfterError("(put -- before the command; add --help for usage)")
    .argument("<name>", "what to call it in other commands");
  withLaunchOptions(withCommand(start), "here")
    .option("--workspace <workspace>", "the workspace to open it in")
    .option("--tab <tab>", "the tab to open it in")
    .addOption(choiceOption("--split <side>", "where, beside the focused pane", SPLIT_DIRECTIONS))
    .action(async (name: string, argv: string[], options: StartOptions, command: Command) => {
      const { workspace, tab, split, focus } = options;
      const where = { workspace_id: workspace, tab_id: tab, split };
      const what = await commandParams(command, argv, options);
      const started = await inDirectory(command, options, (cwd) =>
        request(command, "agent.start", { name, cwd, focus, ...what, ...where }),
      );
      await printResult(command, started);
      await warnIfShared(command, started.agent.pane_id, argv);
    });

  printingCommand(agent, "restart", "end an idle agent and resume it, as after an upgrade")
    .argument("<target>", TARGET)
    .action((target: string, _options: unknown, command: Command) =>
      show(command, "agent.restart", { target, caller_env: callerEnvironment() }),
    );

  printingCommand(agent, "next", "focus the next agent that is blocked or done")
    .option("--quiet", "print a line only if there is none")
    .action(async ({ quiet }: { quiet?: boolean }, command: Command) => {
      const origin = originFor(pathsFor(command));
      if (!quiet) return show(command, "agent.focus_next", { origin });
      const { agent } = await request(command, "agent.focus_next", { origin });
      if (!agent) process.stdout.write("No agent needs attention.\n");
    });

  printingCommand(agent, "explain", "say why an agent, or a saved screen, has its state")
    .argument("[target]", TARGET)
    .option("--file <file>", "classify this saved screen; needs no server")
    .option("--agent <id>", "with --file: whose rules to use")
    .option("--title <text>", "with --file: the terminal title")
    .option("--progress <text>", "with --file: the last OSC 9 payload")
    .addHelpText(
      "after",
      examples({
        "nagi agent explain w1:p1": "",
        "nagi agent explain --file screen.txt --agent codex": "",
      }),
    )
    .action(explain);
}

async function explain(
  target: string | undefined,
  { file, agent, title, progress }: ExplainOptions,
  command: Command,
): Promise<void> {
  if (target !== undefined && (file ?? agent ?? title ?? progress) === undefined) {
    return show(command, "agent.explain", { target });
  }
  if (target === undefined && file !== undefined && agent !== undefined) {
    const { explainFile } = await import("./explain-file.js");
    return explainFile(command, { file, agent, title, progress });
  }
  throw new UsageError("Give either a target, or --file with --agent. (add --help for usage)");
}
