import { AGENT_STATES, type AgentState, type Params } from "@nagi/protocol/client";
import type { Command } from "commander";
import { UsageError } from "../../output/failure.js";
import { examples } from "../../output/help.js";
import {
  choiceOption,
  countOption,
  listOption,
  pairsOption,
  seqOption,
  serverCommand,
} from "../options.js";
import { send } from "../request.js";

interface SourceOptions {
  source: string;
  seq?: bigint;
}

interface ReportOptions extends SourceOptions {
  agent: string;
  agentSessionId?: string;
  agentSessionPath?: string;
}

interface MetadataOptions extends SourceOptions {
  agent?: string;
  appliesToSource?: string;
  title?: string;
  displayAgent?: string;
  stateLabel?: Record<string, string>;
  token?: Record<string, string>;
  clearTitle?: boolean;
  clearDisplayAgent?: boolean;
  clearStateLabels?: boolean;
  clearToken?: string[];
  ttlMs?: number;
}

export function addReportCommands(pane: Command): void {
  withConversation(reportCommand(pane, "report-agent", "report an agent's state"))
    .addOption(choiceOption("--state <state>", "its state", AGENT_STATES).makeOptionMandatory())
    .option("--message <text>", "a detail, such as what it waits for")
    .addHelpText(
      "after",
      examples({
        "nagi pane report-agent w1:p1 --source custom:docs --agent docs-bot --state working": "",
      }),
    )
    .action(
      (
        id: string,
        options: ReportOptions & { state: AgentState; message?: string },
        command: Command,
      ) =>
        send(command, "pane.report_agent", {
          ...reportParams(id, options),
          state: options.state,
          message: options.message,
        }),
    );

  withConversation(reportCommand(pane, "report-agent-session", "report an agent's conversation"))
    .option("--session-start-source <why>", "startup, new, resume, clear, compact or fork")
    .action(
      (id: string, options: ReportOptions & { sessionStartSource?: string }, command: Command) =>
        send(command, "pane.report_agent_session", {
          ...reportParams(id, options),
          session_start_source: options.sessionStartSource,
        }),
    );

  reportCommand(pane, "release-agent", "say that a reported agent is gone").action(
    (id: string, options: ReportOptions, command: Command) =>
      send(command, "pane.release_agent", reportParams(id, options)),
  );

  serverCommand(pane, "clear-agent-authority <pane>", "hand a pane's state back to its screen")
    .option("--source <source>", "only if this source authors it")
    .addOption(seqOption())
    .action((id: string, { source, seq }: Partial<SourceOptions>, command: Command) =>
      send(command, "pane.clear_agent_authority", { pane_id: id, source, seq }),
    );

  serverCommand(pane, "report-metadata <pane>", "change how an agent is shown, not its state")
    .requiredOption("--source <source>", "who reports, such as user:title")
    .option("--agent <label>", "show title, name and labels only for this agent")
    .option("--applies-to-source <source>", "show them only beside this reporter")
    .option("--title <text>", "a title")
    .option("--display-agent <text>", "the name to show")
    .addOption(pairsOption("--state-label <STATUS=TEXT>", "text to show for a status; repeatable"))
    .addOption(pairsOption("--token <KEY=VALUE>", "a value to show; repeatable"))
    .option("--clear-title", "remove this source's title")
    .option("--clear-display-agent", "remove this source's name")
    .option("--clear-state-labels", "remove this source's labels")
    .addOption(listOption("--clear-token <key>", "remove a token; repeatable"))
    .addOption(countOption("--ttl-ms <ms>", "forget all this after a time, 24 hours at most"))
    .addOption(seqOption())
    .addHelpText(
      "after",
      examples({
        'nagi pane report-metadata "$NAGI_PANE_ID" --source user:title --title "Fix login"': "",
        "nagi pane report-metadata w1:p1 --source user:ci --token ci=passing --ttl-ms 60000": "",
      }),
    )
    .action((id: string, options: MetadataOptions, command: Command) =>
      send(command, "pane.report_metadata", metadataParams(id, options)),
    );
}

function reportCommand(pane: Command, name: string, description: string): Command {
  return serverCommand(pane, `${name} <pane>`, description)
    .requiredOption("--source <source>", "who reports, such as custom:docs")
    .requiredOption("--agent <label>", "the agent's name")
    .addOption(seqOption());
}

function withConversation(command: Command): Command {
  return command
    .option("--agent-session-id <text>", "the conversation's id")
    .option("--agent-session-path <file>", "the conversation's file");
}

function reportParams(id: string, options: ReportOptions): Params<"pane.report_agent_session"> {
  const { source, agent, seq, agentSessionId, agentSessionPath } = options;
  return {
    pane_id: id,
    source,
    agent,
    seq,
    agent_session_id: agentSessionId,
    agent_session_path: agentSessionPath,
  };
}

function metadataParams(id: string, options: MetadataOptions): Params<"pane.report_metadata"> {
  checkMetadata(options);
  const { token, clearToken } = options;
  const cleared = clearToken && Object.fromEntries(clearToken.map((name) => [name, null]));
  return {
    pane_id: id,
    source: options.source,
    agent: options.agent,
    applies_to_source: options.appliesToSource,
    title: options.title,
    display_agent: options.displayAgent,
    state_labels: options.stateLabel,
    tokens: token || cleared ? { ...token, ...cleared } : undefined,
    clear_title: options.clearTitle,
    clear_display_agent: options.clearDisplayAgent,
    clear_state_labels: options.clearStateLabels,
    seq: options.seq,
    ttl_ms: options.ttlMs,
  };
}

function checkMetadata(options: MetadataOptions): void {
  const { token = {}, clearToken = [] } = options;
  const tokenNames = new Set([...Object.keys(token), ...clearToken]);
  const fields = [
    { name: "the title", set: options.title !== undefined, clear: options.clearTitle },
    { name: "the name", set: options.displayAgent !== undefined, clear: options.clearDisplayAgent },
    { name: "the state labels", set: options.stateLabel, clear: options.clearStateLabels },
    ...[...tokenNames].map((name) => ({
      name: `the token ${name}`,
      set: Object.hasOwn(token, name),
      clear: clearToken.includes(name),
    })),
  ];
  const clash = fields.find(({ set, clear }) => set && clear);
  if (clash) throw new UsageError(`Cannot both set and clear ${clash.name}.`);
  if (!fields.some(({ set, clear }) => set || clear)) {
    throw new UsageError(
      "Nothing to report. Give --title, --display-agent, --state-label, --token or a --clear option.",
    );
  }
}
