import type { Command } from "commander";
import { examples } from "../../output/help.js";

export function addAdapterCommands(program: Command): void {
  const adapter = program
    .command("adapter")
    .description("teach Nagi another agent, with a package of your own or someone else's");

  adapter
    .command("create")
    .description("write a new adapter package, with its tests")
    .argument("<new-id>", "what users will type for the agent")
    .argument("[dir]", "a new or empty directory (default: nagi-adapter-<new-id>)")
    .addHelpText("after", examples({ "nagi adapter create acme": "" }))
    .action(async (id, dir) => (await import("./create.js")).create(id, dir));

  adapter
    .command("add")
    .description("add or update an adapter; its code will run with your rights")
    .argument("<package>", "a directory, a tarball or an npm name")
    .addHelpText(
      "after",
      examples({
        "nagi adapter add ./nagi-adapter-acme": "used where it is",
        "nagi adapter add nagi-adapter-acme-1.0.0.tgz": "copied",
        "nagi adapter add @acme/nagi-adapter@1": "fetched with npm",
      }),
    )
    .action(async (source) => (await import("./add.js")).add(source));

  adapter
    .command("list")
    .description("show every adapter, and why any is skipped")
    .option("--json", "print JSON")
    .addHelpText("after", examples({ "nagi adapter list": "" }))
    .action(async (options) => (await import("./list.js")).list(options));

  adapter
    .command("remove")
    .description("uninstall an added adapter's integration, and remove the adapter")
    .argument("<adapter>", "its id or package name")
    .option("--keep-integration", "leave the hook or plugin in the agent")
    .addHelpText("after", examples({ "nagi adapter remove acme": "" }))
    .action(async (name, options) => (await import("./remove.js")).remove(name, options));
}
