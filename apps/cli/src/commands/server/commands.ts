import { type Command, Option } from "commander";
import { examples } from "../../output/help.js";
import { printingCommand, serverCommand } from "../options.js";
import { pathsFor, show } from "../request.js";
import type { ForegroundOptions } from "./foreground.js";

export function addServerCommands(program: Command): void {
  const server = serverCommand(program, "server", "run the server that holds the panes")
    .addOption(new Option("--background").hideHelp())
    .addOption(new Option("--replace").hideHelp())
    .allowExcessArguments()
    .addHelpText(
      "after",
      examples({
        "nagi server": "in the foreground, until Ctrl-C",
        "nagi server start": "in the background",
        "nagi --session work server start": "a second server, with its own panes",
      }),
    )
    .action(async (options: ForegroundOptions, command: Command) => {
      if (command.args.length > 0) command.error(`error: unknown command '${command.args[0]}'`);
      await (await import("./foreground.js")).runServer(pathsFor(command), options);
    });

  const managing = {
    start: "start it in the background, and bring back the saved panes",
    stop: "save the session, end the panes and stop",
    restart: "stop and start; under tmux the agents keep running",
  };
  for (const name of ["start", "stop", "restart"] as const) {
    serverCommand(server, name, managing[name])
      .allowExcessArguments(false)
      .action(async (_options: unknown, command: Command) =>
        (await import("./manage.js"))[name](pathsFor(command)),
      );
  }

  printingCommand(server, "status", "show its pid, engine and warnings; exit 1 if none runs")
    .allowExcessArguments(false)
    .action((_options: unknown, command: Command) => show(command, "server.info", {}));

  printingCommand(server, "reload-config", "read config.toml and the screen rules again")
    .allowExcessArguments(false)
    .action((_options: unknown, command: Command) => show(command, "server.reload_config", {}));
}
