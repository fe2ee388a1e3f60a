import type { Command } from "commander";
import { examples } from "../../output/help.js";

export function addUninstallCommand(program: Command): void {
  program
    .command("uninstall")
    .description("stop every server and its agents, and undo every integration")
    .option("-y, --yes", "do not ask first")
    .option("--purge", "also delete Nagi's settings, saved sessions, history and logs")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples({
        "nagi uninstall": "show what it will do, and ask",
        "nagi uninstall --purge --yes": "",
      }),
    )
    .action(async (_options: unknown, command: Command) =>
      (await import("./uninstall.js")).uninstall(command.optsWithGlobals()),
    );
}
