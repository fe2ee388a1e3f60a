import type { AgentDaemon } from "./daemon.js";
import type { Check } from "./doctor/check.js";
import type { Probe } from "./doctor/probe.js";
import type { ConfigDir } from "./install/config-dir.js";
import type { OwnedFile } from "./install/owned-file.js";
import type { Change, Installation } from "./install/plan.js";
import type { Authority } from "./schemas/facts.js";
import type { ProcessFacts } from "./schemas/process.js";
import type { RestoreFacts } from "./schemas/restore.js";
import type { StatusFileFacts } from "./schemas/status-file.js";
import type { InputFacts } from "./screen/input.js";
import type { ScreenRule } from "./screen/rule.js";
import type { TranscriptFacts } from "./transcript/facts.js";

/** Which releases of the agent can run the integration. */
export interface AgentVersionFacts {
  /** Install refuses an older agent, and warns when `--version` does not tell. */
  minimum: string;
  /**
   * Later releases for which install writes something else. Status does not start the agent,
   * so it accepts what any of them would get.
   */
  milestones?: readonly string[];
}

/** The facts about one agent. Install, uninstall, status, dry run and doctor all derive from them. */
export interface AdapterDefinition {
  /** Lower-case letters, digits and `-`. Users type it. */
  id: string;
  displayName: string;
  /** Other labels that reports may use for this agent. */
  aliases?: readonly string[];
  /** The `version` of the adapter's package.json. Its major is the integration version. */
  packageVersion: string;
  authority: Authority;
  process: ProcessFacts;
  configDir: ConfigDir;
  /** Set when old releases of the agent cannot run the integration. */
  agentVersion?: AgentVersionFacts;
  /**
   * Applied in order on install, and undone in reverse on uninstall.
   * The first is the hook or plugin whose marker `status` reads.
   */
  changes: readonly [OwnedFile, ...Change[]];
  screen?: readonly ScreenRule[];
  /** How its dialogs and its prompt box are drawn, and which keys answer. */
  input?: InputFacts;
  statusFile?: StatusFileFacts;
  /** It must run in the server's process, so that of an added adapter is not used. */
  daemon?: AgentDaemon;
  transcript?: TranscriptFacts;
  /**
   * The argument list that reopens a conversation. `reference` is its id or, with
   * `restore.prefer: "path"`, its path where one is known; it never starts with `-`.
   */
  resumeCommand(reference: string): string[];
  /**
   * Defaults: the integration version as the minimum, no flags, the id preferred.
   * The variables that move the config directory are always kept.
   */
  restore?: Partial<RestoreFacts>;
  /** Traps in the agent's own settings. Install and status warn of them; doctor fails on them. */
  checks?: readonly Check[];
  /** What to tell the user after an install that changed something. */
  afterInstall?: string;
  /** What the integration cannot do. Doctor lists these. */
  limits?: readonly string[];
  /** How doctor fires a sample event. A `hookScript` brings its own. */
  probe?: Probe;
}

/** An agent with no usable hook or plugin. Nagi reads its screen, and installs nothing. */
export interface ScreenOnlyDefinition
  extends Pick<
      AdapterDefinition,
      | "id"
      | "displayName"
      | "aliases"
      | "packageVersion"
      | "process"
      | "input"
      | "statusFile"
      | "transcript"
      | "restore"
      | "limits"
    >,
    Partial<Pick<AdapterDefinition, "configDir" | "resumeCommand">> {
  screenOnly: true;
  screen: readonly ScreenRule[];
}

/** A definition, with what follows from it. */
export interface Integration extends AdapterDefinition {
  installation: Installation;
}
