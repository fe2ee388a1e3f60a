import type { Command } from "commander";
import { examples } from "../../output/help.js";
import { pathsFor } from "../request.js";

export function addHostCommands(program: Command): void {
  const help = examples({
    "nagi host add build": "through ssh build",
    "nagi host add dev -- docker exec -i dev": "through any command",
    "nagi agent list --all-hosts": "",
    'nagi agent ask build/docs "Summarise the README"': "",
  });
  const host = program
    .command("host")
    .description("see the agents of other machines and containers")
    .addHelpText("after", help);

  host
    .command("add")
    .description("check that the Nagi there answers, and add it")
    .usage("<name> [-- <command...>]")
    .showHelpAfterError("(put -- before the command; add --help for usage)")
    .argument("<name>", "what to call it; with no command, also its name for ssh")
    .argument("[command...]", "what runs a command there (default: ssh NAME)")
    .addHelpText("after", help)
    .action(async (name: string, prefix: string[], _options: unknown, command: Command) =>
      (await import("./manage.js")).add(command, name, prefix),
    );

  host
    .command("list")
    .description("list the hosts, and try again those that are lost")
    .option("--json", "print JSON on a terminal too")
    .action(async (_options: unknown, command: Command) =>
      (await import("./manage.js")).list(command),
    );

  host
    .command("remove")
    .description("forget a host; its agents keep running")
    .argument("<host>", "its name")
    .action(async (name: string, _options: unknown, command: Command) =>
      (await import("./manage.js")).remove(command, name),
    );

  host
    .command("pipe", { hidden: true })
    .action(async (_options: unknown, command: Command) =>
      (await import("./pipe.js")).pipe(pathsFor(command)),
    );
}
