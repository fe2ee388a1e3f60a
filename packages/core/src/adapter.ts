import type { Environment } from "./environment.js";
import type { EventTable } from "./hook/event-table.js";
import type { HookRunner } from "./hook/hook-runner.js";
import type { FileOutcome } from "./install/plan.js";
import type { Screen, ScreenRule, ScreenVerdict } from "./screen/rule.js";
import type { StatusFileFacts } from "./status-file.js";

/** Who authors a pane's state: the integration (`lifecycle`), or the screen rules (`session`). */
export type Authority = "lifecycle" | "session";

/** Where an adapter acts. */
export interface AdapterContext {
  /** Default: `HOME` in `env`, else the current user's home. */
  home?: string;
  /** Default: `process.env`, or only its `PATH` when `home` is given. */
  env?: Environment;
}

export interface UninstallContext extends AdapterContext {
  /** Work out the result, and write nothing. */
  dryRun?: boolean;
  /** In a dry run, do not refuse a file for being read-only. */
  ignoreReadOnly?: boolean;
}

export interface InstallContext extends UninstallContext {
  /** Create a missing config directory, where the default is to refuse. */
  createDir?: boolean;
}

export interface Detection {
  /** Whether the agent is on `PATH`. */
  found: boolean;
  executable?: string;
  configDir: string;
  configDirExists: boolean;
  /** The variable that chose `configDir`, if one did. */
  configDirVariable?: string;
}

/** What an install or uninstall did, or in a dry run would do. */
export interface ChangeReport {
  changed: boolean;
  /** Every file concerned, changed or not. */
  files: FileOutcome[];
  /** Reasons why the integration may not run, although it is in place. */
  warnings: string[];
  /** What the user should know or do next. */
  notes: string[];
}

export interface IntegrationStatus {
  /** `broken`: present, but unregistered, unreadable, or in a file that cannot be parsed. */
  state: "not-installed" | "current" | "outdated" | "broken";
  /** The installed hook or plugin, or where it would be. */
  path: string;
  /** The marker in the installed file. A file without one is `outdated`. */
  installedVersion?: number;
  /** The version that `install` writes. */
  version: number;
  /** Why it is not current, where the two versions do not say. */
  reason?: string;
  warnings: string[];
}

/** One line of a diagnosis. */
export interface Finding {
  /** What was looked at, such as `executable` or `registration`. */
  check: string;
  /** Only `error` means that something is broken. */
  level: "ok" | "note" | "warning" | "error";
  message: string;
  /** What to do about it. Every warning and error has one. */
  fix?: string;
}

/** A conversation to resume. At least one field is set. */
export interface SessionReference {
  id?: string;
  path?: string;
}

/** How to recognise a running agent. */
export interface ProcessFacts {
  /** Commands that start it; the first is the one Nagi launches. */
  executables: readonly [string, ...string[]];
  /** Further names that its process or entry script goes by. */
  names?: readonly string[];
  /** Path fragments of its entry script, for names too common to match alone (`cli.js`). */
  scriptPaths?: readonly string[];
  /** Fragments of the text that its launcher has an interpreter run, as in `python3 -c TEXT ARGS`. */
  inlineScripts?: readonly string[];
  /** Variables that the agent's panes need. */
  paneEnv?: Readonly<Record<string, string>>;
  /** Variables that it sets for its children, which must not leak from a server into panes. */
  childMarkers?: readonly string[];
  /** Common variables, such as `NO_COLOR`, with the values that it gives them for its tools. */
  toolEnv?: Readonly<Record<string, string>>;
  /** It would start as usual if given `--version`, so doctor does not run it. */
  noVersionFlag?: boolean;
  /** Its hooks may run in a daemon that has another pane's environment. */
  sharedDaemon?: boolean;
  /**
   * The start sources with which it changes session while running. Any other start is taken for a
   * nested run, unless the report's ancestors show otherwise. Default: any newer session is followed.
   */
  switchSources?: readonly string[];
}

/** What a restore needs beside the resume command. */
export interface RestoreFacts {
  /** The lowest installed integration version whose sessions can be resumed. */
  minimumVersion: number;
  /** The flags of the agent's `--help`. One that is not listed counts as unknown. */
  flags?: readonly FlagFacts[];
  /**
   * The short form of `flags`: those that are safe to repeat, and whether each takes a value.
   * An adapter that has only these has every other flag dropped.
   */
  keepFlags: Readonly<Record<string, "value" | "switch">>;
  /** Subcommands that open a conversation, such as `resume`. They are no prompt. */
  subcommands?: readonly string[];
  /** The agent takes a prompt only after a flag, never as a bare argument. */
  noBarePrompt?: boolean;
  /** By default the agent runs its tools without asking, so any unknown flag holds a resume. */
  neverAsks?: boolean;
  /** Variables that select the config directory or profile. Never secrets. */
  keepEnv: readonly string[];
  /** Variables that select the provider, its address or the model. They come back as they were. */
  endpointEnv?: readonly string[];
  /** Variables that hold a key. They are never saved, and a missing one holds a resume. */
  credentialEnv?: readonly string[];
  /** Keys that count only while an endpoint variable is set, since they serve other programs too. */
  credentialsWith?: Readonly<Record<string, readonly string[]>>;
  /**
   * For an agent whose settings name the variables that hold its keys. The pattern's first group is
   * such a name. It is looked for in the flags, and in `file` in the config directory.
   */
  credentialsNamedIn?: { file: string; pattern: string };
  /** Variables whose settings may hold a secret. A missing or changed one holds a resume. */
  privateEnv?: readonly string[];
  /** Which reference to store when a report has both. */
  prefer: "id" | "path";
}

/** Everything Nagi knows about one agent. Methods return data and never print. */
export interface IntegrationAdapter {
  readonly id: string;
  readonly displayName: string;
  /** Other labels that reports may use for this agent. */
  readonly aliases: readonly string[];
  /** The integration version: the major version of the adapter's package. */
  readonly version: number;
  readonly authority: Authority;
  readonly process: ProcessFacts;
  readonly restore: RestoreFacts;
  /** Rules that read the state from the screen, if the agent has any. */
  readonly screen?: readonly ScreenRule[];
  readonly statusFile?: StatusFileFacts;
  /** How a shell hook's events become reports. Plugins have none. */
  readonly events?: EventTable;
  /** How the agent runs a shell hook. */
  readonly hookRunner?: HookRunner;
  /** The package that a user added it from. The CLI sets this; built-in adapters have none. */
  readonly addedFrom?: string;

  detect(context?: AdapterContext): Promise<Detection>;
  /** @throws IntegrationError, with nothing changed. */
  install(context?: InstallContext): Promise<ChangeReport>;
  /** @throws IntegrationError, with nothing changed. */
  uninstall(context?: UninstallContext): Promise<ChangeReport>;
  status(context?: AdapterContext): Promise<IntegrationStatus>;
  /** Looks for reasons why reports would not arrive. It runs the agent's `--version` and the installed file. */
  diagnose(context?: AdapterContext): Promise<Finding[]>;
  /**
   * The argument list that reopens a session. A restore appends the kept flags.
   * @throws IntegrationError for a reference that is empty or could be read as a flag.
   */
  resumeCommand(session: SessionReference): string[];
  /** Reads the state from one screen, by the rules in `screen`. With none, it is `unknown`. */
  classifyScreen(screen: Screen): ScreenVerdict;
}
