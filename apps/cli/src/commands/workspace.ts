import type { Command } from "commander";
import { examples } from "../output/help.js";
import {
  type LaunchOptions,
  printingCommand,
  serverCommand,
  withLaunchOptions,
} from "./options.js";
import { callerEnvironment, originFor } from "./origin.js";
import { pathsFor, send, show } from "./request.js";

export function addWorkspaceCommands(program: Command): void {
  const workspace = program
    .command("workspace")
    .description("create and manage groups of panes")
    .addHelpText(
      "after",
      examples({
        "nagi workspace create --cwd ~/src/api --label api": "",
        "nagi workspace focus api": "a label or number serves as well as an id",
        "nagi workspace close w2": "",
      }),
    );

  printingCommand(workspace, "list", "list workspaces, each with its most urgent state").action(
    (_options: unknown, command: Command) => show(command, "workspace.list", {}),
  );

  withLaunchOptions(printingCommand(workspace, "create", "open a workspace with a shell"), "here")
    .option("--label <text>", "its name")
    .action((options: LaunchOptions & { label?: string }, command: Command) => {
      const { cwd = process.cwd(), label, env, focus } = options;
      return show(command, "workspace.create", {
        cwd,
        label,
        env,
        caller_env: callerEnvironment(),
        focus,
      });
    });

  printingCommand(workspace, "focus <workspace>", "bring a workspace to the front").action(
    (id: string, _options: unknown, command: Command) =>
      show(command, "workspace.focus", { workspace_id: id, origin: originFor(pathsFor(command)) }),
  );

  printingCommand(workspace, "rename <workspace> <label...>", "change a workspace's label").action(
    (id: string, words: string[], _options: unknown, command: Command) =>
      show(command, "workspace.rename", { workspace_id: id, label: words.join(" ") }),
  );

  serverCommand(workspace, "close <workspace>", "end a workspace's panes for good").action(
    (id: string, _options: unknown, command: Command) =>
      send(command, "workspace.close", { workspace_id: id }),
  );
}
