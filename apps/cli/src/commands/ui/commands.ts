import type { NagiPaths } from "@nagi/protocol/client";
import { type Command, Option } from "commander";
import { CliError } from "../../output/failure.js";
import { examples } from "../../output/help.js";
import type { UiOptions } from "../../ui/open.js";
import { cwdOption, envOption, serverCommand } from "../options.js";
import {
  type CommandOptions,
  commandParams,
  inDirectory,
  type PlaceOptions,
  warnIfShared,
  withCommand,
} from "../pane-command.js";
import { pathsFor, request, startServerFor } from "../request.js";

/** How long a warning stays in sight before a pane covers it. */
const READING_MS = 2000;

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

export function addUiCommands(program: Command): void {
  const popup = (): Option => new Option("--popup").hideHelp();

  withCommand(serverCommand(program, "run", "run a command in a new pane, and go there"))
    .usage("[options] -- <command...>")
    .addOption(cwdOption("here"))
    .addOption(envOption())
    .passThroughOptions()
    .addHelpText(
      "after",
      examples({
        "nagi run --cwd ~/src/api -- AGENT": "",
        "nagi run --worktree fix-login -- AGENT": "",
        "nagi run --profile work": "",
      }),
    )
    .action(async (argv: string[], options: CommandOptions & PlaceOptions, command: Command) => {
      const paths = onTerminal(command, "nagi agent start NAME -- COMMAND");
      const what = await commandParams(command, argv, options);
      const { root_pane: pane } = await inDirectory(command, options, (cwd) =>
        request(command, "workspace.create", { cwd, ...what }),
      );
      if (await warnIfShared(command, pane.pane_id, argv)) {
        await new Promise((resolve) => setTimeout(resolve, READING_MS));
      }
      await (await loadUi()).openPane(paths, pane.pane_id);
    });

  serverCommand(program, "attach", "go to a pane")
    .argument(
      "<target>",
      "a pane id, a terminal id, or a name, agent or label that only one pane has",
    )
    .addHelpText("after", examples({ "nagi attach w1:p1": "", "nagi attach reviewer": "" }))
    .action(async (target: string, _options: unknown, command: Command) => {
      const paths = onTerminal(command, "nagi pane read and nagi pane run");
      await startServerFor(command);
      const { pane } = await request(command, "pane.get", { pane_id: target });
      await (await loadUi()).openPane(paths, pane.pane_id);
    });

  serverCommand(program, "dashboard", "see every agent, and jump to the one that needs you")
    .addOption(popup())
    .action(async (options: UiOptions, command: Command) => {
      const paths = onTerminal(command, "nagi agent list");
      await (await loadUi()).openDashboard(paths, options);
    });

  serverCommand(program, "settings", "install integrations, and set up notifications")
    .addOption(popup())
    .action(async (options: UiOptions, command: Command) => {
      const paths = onTerminal(command, "nagi integration status, or edit config.toml");
      await (await loadUi()).openSettings(paths, options);
    });
}

/** Refuses before anything is started. */
function onTerminal(command: Command, instead: string): NagiPaths {
  if (process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb") {
    return pathsFor(command);
  }
  const name = command.parent ? `nagi ${command.name()}` : "nagi";
  throw new CliError(`${name} needs a terminal to draw on. Without one, use ${instead}.`);
}
