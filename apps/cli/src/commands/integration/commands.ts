import type { Command } from "commander";
import { examples } from "../../output/help.js";
import { profileOption, sessionOption } from "../options.js";

export function addIntegrationCommands(program: Command): void {
  const integration = program
    .command("integration")
    .description("install, check and remove the hooks and plugins that agents report through");

  integration
    .command("install")
    .description("install or update integrations")
    .argument("[id...]", "agents, as `nagi integration status` lists them")
    .option(
      "--recommended",
      "every agent on PATH, profile and earlier install, creating directories",
    )
    .addOption(
      profileOption("install into this profile's config directory").conflicts("recommended"),
    )
    .option("--create-dir", "create the agent's config directory if it is missing")
    .option("--dry-run", "print the changes as a unified diff, and write nothing")
    .addHelpText(
      "after",
      examples({
        "nagi integration install --recommended": "",
        "nagi integration install claude codex --dry-run": "",
        "nagi integration install pi --create-dir": "",
      }),
    )
    .action(async (ids, options) => (await import("./install.js")).install(ids, options));

  integration
    .command("uninstall")
    .description("remove integrations, and leave the rest of each config as it was")
    .argument("[id...]", "agents, as `nagi integration status` lists them")
    .option("--all", "every agent, in every directory that was installed into")
    .addOption(profileOption("remove from this profile's config directory").conflicts("all"))
    .option("--dry-run", "print the changes as a unified diff, and write nothing")
    .addHelpText(
      "after",
      examples({
        "nagi integration uninstall claude": "",
        "nagi integration uninstall --all --dry-run": "",
      }),
    )
    .action(async (ids, options) => (await import("./install.js")).uninstall(ids, options));

  integration
    .command("status")
    .description("show what is installed, and whether it is current")
    .option("--outdated-only", "only name what needs installing again")
    .addOption(profileOption("only this profile"))
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples({ "nagi integration status": "", "nagi integration status --outdated-only": "" }),
    )
    .action(async (options) => (await import("./status.js")).status(options));

  integration
    .command("doctor")
    .description("find out why an agent's state or session is wrong")
    .argument("[id...]", "agents to check (default: those that are installed or on PATH)")
    .addOption(profileOption("only this profile"))
    .addOption(sessionOption())
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples({ "nagi integration doctor": "", "nagi integration doctor codex --json": "" }),
    )
    .action(async (ids, _options, command: Command) =>
      (await import("./doctor.js")).doctor(ids, command.optsWithGlobals()),
    );
}
