import { resolve } from "node:path";
import type { NagiPaths } from "@nagi/protocol/client";
import { type Command, Option } from "commander";
import { CliError } from "../../output/failure.js";
import { examples } from "../../output/help.js";
import type { ScreenOptions } from "../../ui/open.js";
import { serverCommand } from "../options.js";
import { pathsFor, request } from "../request.js";

const loadUi = (): Promise<typeof import("../../ui/open.js")> => import("../../ui/open.js");

/** Adds `nagi` with no command. Call it last: later commands would inherit its leniency. */
export function addHomeAction(program: Command): void {
  program
    .helpCommand(true)
    .allowExcessArguments()
    .action(async () => {
      // Commander's own message suggests the nearest command.
      if (program.args.length > 0)
        (program as Command & { unknownCommand(): never }).unknownCommand();
      const paths = onTerminal(program, "nagi agent list, nagi agent start or nagi --help");
      await (await loadUi()).openHome(paths);
    });
}

export function addScreenCommands(program: Command): void {
  const popup = (): Option => new Option("--popup").hideHelp();

  serverCommand(program, "run", "run a command in a new pane, and go there")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments; no shell reads them")
    .option("--cwd <dir>", "directory to start in (default: here)")
    .passThroughOptions()
    .addHelpText("after", examples({ "nagi run --cwd ~/src/api -- AGENT": "" }))
    .action(async (argv: string[], { cwd = "." }: { cwd?: string }, command: Command) => {
      const paths = onTerminal(command, "nagi agent start NAME -- COMMAND");
      // The command means what it means in the caller's shell, whichever one started the server.
      const env = process.env.PATH ? { PATH: process.env.PATH } : undefined;
      const created = await request(command, "workspace.create", { argv, cwd: resolve(cwd), env });
      await (await loadUi()).openPane(paths, created.root_pane.pane_id);
    });

  serverCommand(program, "attach", "go to a pane")
    .argument("<target>", "a pane id, a terminal id, or a name or agent that only one pane has")
    .addHelpText("after", examples({ "nagi attach w1:p1": "", "nagi attach reviewer": "" }))
    .action(async (target: string, _options: unknown, command: Command) => {
      const paths = onTerminal(command, "nagi pane read and nagi pane run");
      await (await import("../server/manage.js")).startOnDemand(paths);
      await (await loadUi()).openPane(paths, await findPane(command, target));
    });

  serverCommand(program, "dashboard", "see every agent, and jump to the one that needs you")
    .addOption(popup())
    .action(async (options: ScreenOptions, command: Command) => {
      const paths = onTerminal(command, "nagi agent list");
      await (await loadUi()).openDashboard(paths, options);
    });

  serverCommand(program, "settings", "install integrations, and set up notifications")
    .addOption(popup())
    .action(async (options: ScreenOptions, command: Command) => {
      const paths = onTerminal(command, "nagi integration status, or edit config.toml");
      await (await loadUi()).openSettings(paths, options);
    });
}

/** As `agent.get` finds its target, which leaves out the panes that have only a shell. */
async function findPane(command: Command, target: string): Promise<string> {
  const { panes } = await request(command, "pane.list", {});
  const [pane, ...others] = panes.filter(({ pane_id, terminal_id, label, name, agent }) =>
    [pane_id, terminal_id, label, name, agent].includes(target),
  );
  if (pane && others.length === 0) return pane.pane_id;
  return (await request(command, "agent.get", { target })).agent.pane_id;
}

/** Refuses before anything is started. */
function onTerminal(command: Command, instead: string): NagiPaths {
  if (process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb") {
    return pathsFor(command);
  }
  const name = command.parent ? `nagi ${command.name()}` : "nagi";
  throw new CliError(`${name} needs a terminal to draw on. Without one, use ${instead}.`);
}
