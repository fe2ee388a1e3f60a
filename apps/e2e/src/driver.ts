import type { ModelTools } from "./model/script.js";

export interface NpmPackage {
  name: string;
  version: string;
  /** Its install script puts the executable in place. No other package's script is run. */
  needsInstallScript?: boolean;
}

/** What a driver is told about one run. */
export interface RunContext {
  /** The scratch HOME. */
  home: string;
  /** The directories that the agent may be started in. */
  projects: readonly string[];
  /** The mock model, without `/v1`. */
  modelUrl: string;
  /** Kept between runs, for what an agent unpacks or compiles as it starts. */
  cache: string;
}

/** What points an agent at the mock model. */
export interface AgentSetup {
  /** Contents by path under HOME. An object is written as JSON. */
  files: Record<string, string | object>;
  env: Record<string, string>;
}

/** A dialog that the agent opens, and the keys that close it, as `nagi pane send-keys` names them. */
export interface Dialog {
  shows: RegExp;
  keys: readonly string[];
}

/**
 * The agent's own record of its conversations, against which the one that Nagi holds is checked.
 */
export type ConversationRecords = {
  /** Under HOME. */
  directory: string;
} & (
  | {
      /** Matches the paths in it that hold a conversation. Its first group is the id. */
      transcripts: RegExp;
      /** Where the path lacks the id: its first group in the file's text is the id. */
      id?: RegExp;
    }
  | {
      /** An SQLite file in it. */
      database: string;
      /** Selects `id` for the conversations whose text is `LIKE` the one parameter. */
      query: string;
    }
);

/** How a person works the agent's terminal UI. */
export interface Controls {
  /** On screen once it takes a prompt. */
  ready: RegExp;
  /** Dialogs that may come before that. */
  startup?: readonly Dialog[];
  /** The dialog for a shell command. */
  approval: {
    shows: RegExp;
    approve: readonly string[];
    deny: readonly string[];
    /** The option that approves once. Default: 1. With another, Nagi must refuse to give 1. */
    option?: string;
    /** A second dialog that denying opens. */
    confirmDenial?: Dialog;
    /** Text in the prompt box keeps the keyboard from it, until that is cleared. */
    waitsForDraft?: boolean;
    /** It empties the prompt box. */
    dropsDraft?: boolean;
    /** Whether the model is asked again after a denial. */
    afterDenial: "turn-ends" | "turn-goes-on";
  };
  /** The dialogs that the question tool opens, in order. */
  question?: {
    dialogs: readonly Dialog[];
    /** Keys that switch to the mode in which it may ask, and back. */
    toggleMode?: Dialog;
  };
  subagent?: {
    /** A dialog that comes before it starts. */
    approval?: Dialog;
    /** The parent's turn ends while it runs, and a new one takes its answer. */
    background?: boolean;
  };
  /** A menu that the user opens, and that Esc closes. */
  menu: {
    command: string;
    shows: RegExp;
    /** Its adapter has no rule for it, so `pane run` is not refused there. */
    unguarded?: boolean;
  };
  /** The keys that empty the prompt box. Default: Ctrl+U. */
  clearDraft?: readonly string[];
  interrupt: readonly string[];
  /** An interrupt puts the turn's prompt back into the box. */
  returnsPrompt?: boolean;
  /** The command that starts a new conversation. */
  newConversation: string;
}

/** One real agent: facts only. The steps that use them are shared. */
export interface Driver {
  /** The adapter's id. */
  id: string;
  displayName: string;
  package: NpmPackage;
  /** A runtime other than Node that must be on PATH. */
  runtime?: NpmPackage;
  /** For an adapter that is not built in: packs it into `directory`, and gives the tarball. */
  packAdapter?: (directory: string) => Promise<string>;
  /** What a user types to start it. */
  command: readonly [string, ...string[]];
  setup: (context: RunContext) => AgentSetup;
  tools: ModelTools;
  records: ConversationRecords;
  /** Its adapter gives its prompts and answers, from those records or by its plugin. */
  readable?: boolean;
  /** `headless`: the terminal UI needs a vendor login, so `command` takes the prompt instead. */
  controls: Controls | "headless";
  /** The JSON file, from the home directory, with the `pid` of a daemon that runs its turns. */
  daemonFile?: string;
  /** The command that ends a daemon which outlives the agent. It is run after every job. */
  stopDaemon?: readonly [string, ...string[]];
  /** Without its screen, nothing tells Nagi its state. */
  needsScreen?: boolean;
  /** Its adapter installs nothing, so Nagi knows no conversation of it and resumes none. */
  screenOnly?: boolean;
  /** A run takes over half a minute of CPU time, so `--lean` repeats it on one engine only. */
  heavy?: boolean;
  /** False if its adapter has no screen rules. Default: true. */
  screenRules?: boolean;
}
