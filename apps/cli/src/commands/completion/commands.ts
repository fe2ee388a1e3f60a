import { Argument, type Command, Option } from "commander";
import { examples } from "../../output/help.js";
import type { ListName } from "./grammar.js";
import type { Shell } from "./print.js";

export function addCompletionCommand(program: Command, wholeProgram: () => Command): void {
  program
    .command("completion")
    .description("print a script that completes commands, options and ids")
    .usage("<shell>")
    .addArgument(new Argument("[shell]", "your shell").choices(["bash", "zsh", "fish"]))
    .addOption(
      new Option("--list <name>")
        .choices(["pane", "target", "workspace", "id", "adapter", "profile", "host"])
        .hideHelp(),
    )
    .addHelpText(
      "after",
      examples({
        'eval "$(nagi completion bash)"': "in ~/.bashrc",
        "source <(nagi completion zsh)": "in ~/.zshrc, after compinit",
        "nagi completion fish | source": "in ~/.config/fish/config.fish",
      }),
    )
    .action(async (shell: Shell | undefined, { list }: { list?: ListName }, command: Command) => {
      const { printList, printScript } = await import("./print.js");
      if (list) await printList(command, list);
      else if (shell) printScript(wholeProgram(), shell);
      else command.error("error: name a shell: bash, zsh or fish");
    });
}
