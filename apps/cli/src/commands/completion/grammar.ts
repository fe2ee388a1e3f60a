import type { Argument, Command, Option } from "commander";

export type ListName = "pane" | "target" | "workspace" | "id" | "adapter" | "profile" | "host";

export interface Word {
  name: string;
  description?: string;
}

/** What can stand in one position of a command line. */
export type Offer =
  | { kind: "words"; words: Word[] }
  /** Listed at each Tab by `nagi completion --list <name>`. */
  | { kind: "listed"; name: ListName }
  | { kind: "directory" | "file" };

/**
 * The command tree as tables. Every shell's script walks the words typed so far with `commands`
 * and `valueOptions`, names the position of the cursor, and looks it up in `positions`.
 */
export interface Grammar {
  /** Such as `nagi pane read`. */
  commands: string[];
  /** Such as `nagi pane read --source`. */
  valueOptions: string[];
  /**
   * A position is a command, then `-` for its options, an option for that option's value, or `@0`
   * for its first argument. `andLater` makes `position` a prefix, for a repeatable argument.
   */
  positions: { position: string; andLater?: boolean; offer: Offer }[];
}

/** A placeholder's name says what it stands for, so a new command needs no completion code. */
const BY_PLACEHOLDER: Record<string, Offer> = {
  pane: { kind: "listed", name: "pane" },
  target: { kind: "listed", name: "target" },
  workspace: { kind: "listed", name: "workspace" },
  id: { kind: "listed", name: "id" },
  adapter: { kind: "listed", name: "adapter" },
  profile: { kind: "listed", name: "profile" },
  host: { kind: "listed", name: "host" },
  package: { kind: "file" },
  dir: { kind: "directory" },
  file: { kind: "file" },
  path: { kind: "file" },
};

export function grammarOf(program: Command): Grammar {
  const grammar: Grammar = { commands: [], valueOptions: [], positions: [] };
  addCommand(grammar, program, program.name());
  return grammar;
}

function addCommand(grammar: Grammar, command: Command, path: string): void {
  const help = command.createHelp();
  const options = help.visibleOptions(command);
  const subcommands = help.visibleCommands(command);
  const add = (position: string, offer: Offer | undefined, andLater?: boolean): void => {
    if (offer) grammar.positions.push({ position: `${path} ${position}`, andLater, offer });
  };

  add("-", {
    kind: "words",
    words: options.map((option) => ({ name: nameOf(option), description: option.description })),
  });
  for (const option of options.filter(({ required }) => required)) {
    grammar.valueOptions.push(`${path} ${nameOf(option)}`);
    add(nameOf(option), offerFor(option, /<(\w+)/.exec(option.flags)?.[1] ?? ""));
  }
  for (const [index, argument] of command.registeredArguments.entries()) {
    const { variadic } = argument;
    add(variadic ? "@" : `@${index}`, offerFor(argument, argument.name()), variadic);
  }
  if (subcommands.length === 0) return;

  add("@0", {
    kind: "words",
    words: subcommands.map((sub) => ({
      name: sub.name(),
      description: help.subcommandDescription(sub),
    })),
  });
  for (const sub of subcommands) {
    grammar.commands.push(`${path} ${sub.name()}`);
    addCommand(grammar, sub, `${path} ${sub.name()}`);
  }
}

function nameOf(option: Option): string {
  return option.long ?? option.flags;
}

function offerFor({ argChoices }: Argument | Option, placeholder: string): Offer | undefined {
  if (argChoices) return { kind: "words", words: argChoices.map((name) => ({ name })) };
  return BY_PLACEHOLDER[placeholder];
}
