import {
  READ_SOURCES,
  type ReadSource,
  SPLIT_DIRECTIONS,
  type SplitDirection,
} from "@nagi/protocol/client";
import type { Command } from "commander";
import { complain } from "../../output/failure.js";
import { examples } from "../../output/help.js";
import {
  choiceOption,
  countOption,
  fractionOption,
  type LaunchOptions,
  printingCommand,
  serverCommand,
  withLaunchOptions,
} from "../options.js";
import { callerEnvironment, originFor } from "../origin.js";
import { paneIdOf, pathsFor, request, send, show, startServerFor } from "../request.js";
import { addReportCommands } from "./reports.js";

interface SplitOptions extends LaunchOptions {
  direction: SplitDirection;
  workspace?: string;
  ratio?: number;
}

interface RunOptions {
  force?: boolean;
}

interface ReadOptions {
  source: string;
  lines?: number;
  ansi?: boolean;
}

export function addPaneCommands(program: Command): void {
  const pane = program
    .command("pane")
    .description("read, drive and report on panes")
    .addHelpText(
      "after",
      examples({
        "nagi pane split w1:p1 --direction down": "",
        "nagi pane run w1:p2 npm test": "",
        "nagi pane send-keys w1:p2 ctrl+c": "",
        "nagi pane read w1:p2 --source recent --lines 50": "",
        "nagi pane read reviewer": "a name, label or agent serves as well as an id",
      }),
    );
  addLayoutCommands(pane);
  addScreenCommands(pane);
  addInputCommands(pane);
  addReportCommands(pane);
}

function addLayoutCommands(pane: Command): void {
  printingCommand(pane, "list", "list panes")
    .option("--workspace <workspace>", "only those of one workspace")
    .action(({ workspace }: { workspace?: string }, command: Command) =>
      show(command, "pane.list", { workspace_id: workspace }),
    );

  printingCommand(pane, "get <target>", "show one pane").action(
    (target: string, _options: unknown, command: Command) =>
      show(command, "pane.get", { pane_id: target }),
  );

  withLaunchOptions(printingCommand(pane, "split", "open a shell beside a pane"), "that pane's")
    .argument("[target]", "the pane to split (default: this one, else the focused one)")
    .addOption(choiceOption("--direction <side>", "where", SPLIT_DIRECTIONS).default("right"))
    .addOption(fractionOption("--ratio <fraction>", "share that the old pane keeps"))
    .option("--workspace <workspace>", "split that workspace's focused pane")
    .action(async (target: string | undefined, options: SplitOptions, command: Command) => {
      const { direction, workspace, ratio, cwd, env, focus } = options;
      // Only a running server can tell which pane a name stands for.
      if (target) await startServerFor(command);
      const own = workspace === undefined ? originFor(pathsFor(command))?.pane : undefined;
      return show(command, "pane.split", {
        target_pane_id: target === undefined ? own : await paneIdOf(command, target),
        workspace_id: workspace,
        direction,
        ratio,
        cwd,
        env,
        caller_env: callerEnvironment(),
        focus,
      });
    });

  printingCommand(pane, "focus <target>", "bring a pane to the front; done becomes idle").action(
    async (target: string, _options: unknown, command: Command) =>
      show(command, "pane.focus", {
        pane_id: await paneIdOf(command, target),
        origin: originFor(pathsFor(command)),
      }),
  );

  printingCommand(pane, "rename <target> <label...>", 'label a pane; "" removes the label').action(
    async (target: string, words: string[], _options: unknown, command: Command) =>
      show(command, "pane.rename", {
        pane_id: await paneIdOf(command, target),
        label: words.join(" "),
      }),
  );

  serverCommand(pane, "close <target>", "end a pane; its conversation stays in the history").action(
    async (target: string, _options: unknown, command: Command) =>
      send(command, "pane.close", { pane_id: await paneIdOf(command, target) }),
  );
}

function addScreenCommands(pane: Command): void {
  const sources = READ_SOURCES.map((source) => source.replace("_", "-"));
  serverCommand(pane, "read <target>", "print a pane's text")
    .addOption(choiceOption("--source <source>", "which text", sources).default("recent"))
    .addOption(countOption("--lines <n>", "how many recent lines (default: 80; at most 1000)"))
    .option("--ansi", "keep colours and styles")
    .action(async (target: string, { source, lines, ansi }: ReadOptions, command: Command) => {
      const { read } = await request(command, "pane.read", {
        pane_id: await paneIdOf(command, target),
        source: source.replace("-", "_") as ReadSource,
        lines,
        format: ansi ? "ansi" : "text",
      });
      process.stdout.write(/(^|\n)$/.test(read.text) ? read.text : `${read.text}\n`);
      if (read.alternate_screen) {
        complain(
          `The program in ${read.pane_id} uses the alternate screen, which has no scrollback. Only its present screen can be read.`,
        );
      }
    });

  serverCommand(
    pane,
    "capture <target> <dir>",
    "save a screen and its explanation for a bug report",
  )
    .addOption(
      choiceOption("--state <state>", "the true state (default: the one shown)", [
        "idle",
        "working",
        "blocked",
      ]),
    )
    .option("--name <what>", "what the screen shows, for the file name (default: agent and time)")
    .addHelpText(
      "after",
      examples({ "nagi pane capture w1:p1 ./bug --state blocked --name plan": "" }),
    )
    .action(async (target: string, dir: string, _options: unknown, command: Command) =>
      (await import("./capture.js")).capture(command, target, dir),
    );
}

function addInputCommands(pane: Command): void {
  serverCommand(pane, "run <target> <words...>", "type a command line and press Enter")
    .option("--force", "type even at a dialog, or if the agent has left (put it before the target)")
    .passThroughOptions()
    .action(async (target: string, words: string[], { force }: RunOptions, command: Command) =>
      send(command, "pane.send_input", {
        pane_id: await paneIdOf(command, target),
        text: typed(words),
        keys: ["enter"],
        guard: force ? undefined : { target },
      }),
    );

  serverCommand(pane, "send-text <target> <text...>", "type text as it is, with no Enter")
    .passThroughOptions()
    .action(async (target: string, words: string[], _options: unknown, command: Command) =>
      send(command, "pane.send_text", {
        pane_id: await paneIdOf(command, target),
        text: typed(words),
      }),
    );

  serverCommand(
    pane,
    "send-keys <target> <keys...>",
    "press keys, such as enter, esc or ctrl+c",
  ).action(async (target: string, keys: string[], _options: unknown, command: Command) =>
    send(command, "pane.send_keys", { pane_id: await paneIdOf(command, target), keys }),
  );
}

/** Everything after the target is text, also words that look like options, bar a leading `--`. */
function typed(words: string[]): string {
  return (words[0] === "--" && words.length > 1 ? words.slice(1) : words).join(" ");
}
