import type { AgentDaemon } from "./daemon.js";
import type { Environment } from "./environment.js";
import type { HookRunner } from "./hook/hook-runner.js";
import type { AdapterFacts } from "./schemas/facts.js";
import type {
  ChangeReport,
  Detection,
  Finding,
  IntegrationStatus,
  Turn,
} from "./schemas/results.js";
import type { Screen, ScreenVerdict } from "./screen/rule.js";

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

/** A conversation to resume. At least one field is set. */
export interface SessionReference {
  id?: string;
  path?: string;
}

export interface TurnsRequest extends AdapterContext {
  conversation: SessionReference;
  /** Default: back to the last turn that has an answer. */
  count?: number;
}

export interface TopicsRequest extends AdapterContext {
  conversations: readonly SessionReference[];
}

/** Everything Nagi knows about one agent. Methods return data and never print. */
export interface IntegrationAdapter extends AdapterFacts {
  /** How the agent runs a shell hook. */
  readonly hookRunner?: HookRunner;
  /** Where states come from in a terminal that Nagi cannot read. */
  readonly daemon?: AgentDaemon;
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
   * The argument list that reopens a conversation; a string is its id. A restore appends the kept flags.
   * @throws IntegrationError for a reference that is empty or could be read as a flag.
   */
  resumeCommand(conversation: SessionReference | string): string[];
  /** Reads the state from one screen, or from its text, by the rules in `screen`. With none, it is `unknown`. */
  classifyScreen(screen: Screen | string): ScreenVerdict;
  /** The last turns in a conversation's transcript, oldest first. Nothing if the agent keeps none. */
  readTurns?(request: TurnsRequest): Promise<Turn[] | undefined>;
  /** Each conversation's title, else its first prompt, else "". Nothing if the agent keeps no transcript. */
  readTopics?(request: TopicsRequest): Promise<string[] | undefined>;
}
