import type { Environment } from "@nagi/core";
import type { AgentInfo, NagiEvent } from "@nagi/protocol";
import { presentation } from "../model/changes.js";
import type { Shown, TrackedState } from "../model/tracked-state.js";
import { turnFacts } from "../model/turn.js";
import { plainText } from "../support/plain-text.js";
import { printable } from "../terminals/terminal-text.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedAgent } from "../tracking/tracked-agent.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { Pane } from "../workspaces/pane.js";
import { type Argv, CommandQueue, desktopCommand } from "./notification-commands.js";

const MAX_BODY_LENGTH = 200;
/** How long a notification waits for the question or the answer that it would quote. */
const WORDS_MS = 300;
const VERBS = {
  blocked: "needs you",
  answered: "is done",
  interrupted: "was interrupted",
  failed: "failed",
  exited: "exited",
};

type Notable = Shown & { status: "blocked" | "done" };

type Notification = Extract<NagiEvent["data"], { type: "pane_notification" }>;

export interface Notifier {
  /** An agent's pane, if it has one, gives it a name and a workspace. */
  agentChanged(change: TrackedChange, pane?: Pane): void;
  /** A host has decided that its user should know. The settings here say how. */
  hostNotified(notification: Notification, agent: AgentInfo | undefined): void;
}

/**
 * Makes the subscriber that tells the user of each step into `blocked` or `done` that they are not
 * looking at.
 * @param send Reaches the terminals that are attached.
 */
export function notifier(
  { settings, env, log }: Knowledge,
  socketPath: string,
  send: (notification: Notification) => void,
): Notifier {
  const queue = new CommandQueue();

  function run(setting: "desktop" | "command", argv: Argv, variables?: Environment): void {
    const what = setting === "desktop" ? argv[0] : "the command";
    // Under `config:`, the warning goes when the settings are read again.
    const topic = `config:notifications:${setting}`;
    queue.add({
      argv,
      // The server may have been started in a pane, and the command is in none.
      env: { ...env, NAGI_ENV: undefined, NAGI_PANE_ID: undefined, ...variables },
      ended: (fault) =>
        fault
          ? log.warn(topic, `A notification failed: ${what} ${fault} (notifications.${setting}).`)
          : log.withdraw(topic),
    });
  }

  function deliver(notice: Omit<Notification, "bell" | "terminal">, variables: Environment): void {
    const { bell, terminal, desktop, command } = settings.config.notifications;
    const title = printable(notice.title);
    const body = printable(plainText(notice.body, MAX_BODY_LENGTH, " "));
    send({ ...notice, title, body, bell, terminal });

    if (desktop) run("desktop", desktopCommand(title, body));
    if (command.trim() === "") return;
    run("command", ["/bin/sh", "-c", command], {
      NAGI_SOCKET_PATH: socketPath,
      NAGI_NOTIFY_STATUS: notice.agent_status,
      NAGI_NOTIFY_HOST: notice.host,
      NAGI_NOTIFY_PANE_ID: notice.pane_id,
      NAGI_NOTIFY_WORKSPACE_ID: notice.workspace_id,
      NAGI_NOTIFY_TITLE: title,
      NAGI_NOTIFY_BODY: body,
      ...variables,
    });
  }

  function notify({ id, state }: TrackedAgent, { agent = "", status }: Notable, pane?: Pane): void {
    const { text } = settings.config.notifications;
    const { id: workspace_id = "", label = "" } = pane?.workspace ?? {};
    const shown = presentation(state, agent);
    const name = shown.display_agent ?? pane?.label ?? pane?.name ?? agent;
    const { summary, outcome } = turnFacts(state, status);
    const quote = text ? summary : undefined;
    const detail =
      status === "blocked"
        ? (quote ?? shown.title)
        : [shown.title, quote].filter(Boolean).join(": ");
    const title = `${name} ${VERBS[status === "blocked" ? status : (outcome ?? "answered")]}`;
    const body = [label, detail].filter(Boolean).join(": ");
    const about = { pane_id: id, workspace_id, agent_status: status };
    deliver(
      { type: "pane_notification", ...about, title, body },
      {
        NAGI_NOTIFY_AGENT: agent,
        NAGI_NOTIFY_NAME: name,
        NAGI_NOTIFY_WORKSPACE: label,
        NAGI_NOTIFY_CWD: state.facts.foregroundCwd ?? state.facts.cwd,
        NAGI_NOTIFY_OUTCOME: outcome,
      },
    );
  }

  /** It passes on no directory, which a command would look for on this machine. */
  function hostNotified(notification: Notification, agent: AgentInfo | undefined): void {
    const { notifications } = settings.config;
    const { host, agent_status, title, body } = notification;
    if (!notifications[`on_${agent_status}`]) return;
    const words = { title: `${host}/${plainText(title)}`, body: notifications.text ? body : "" };
    deliver(
      { ...notification, ...words },
      {
        NAGI_NOTIFY_AGENT: agent?.agent,
        NAGI_NOTIFY_NAME: agent?.display_agent ?? agent?.name ?? agent?.agent,
        NAGI_NOTIFY_OUTCOME: agent?.outcome,
      },
    );
  }

  async function notifyWithWords(agent: TrackedAgent, to: Notable, pane?: Pane): Promise<void> {
    const { clock, state } = agent;
    const end = clock.now() + WORDS_MS;
    const stands = (): boolean =>
      agent.watched && agent.state.statusSince === state.statusSince && !agent.state.viewed;
    while (stands() && awaitsWords(agent.state) && clock.now() < end)
      await agent.nextEvent(end - clock.now());
    if (stands()) notify(agent, to, pane);
  }

  function agentChanged(change: TrackedChange, pane?: Pane): void {
    if (change.type !== "status") return;
    const { agent, from, to } = change;
    const { status } = to;
    if (status !== "blocked" && status !== "done") return;
    if (agent.state.viewed || status === from.status) return;
    if (settings.config.notifications[`on_${status}`])
      void notifyWithWords(agent, { ...to, status }, pane);
  }

  return { agentChanged, hostNotified };
}

/** A hook tells of a dialog before it is drawn, and a turn's last row lands after its end. */
function awaitsWords({ shown, reporter, run, dialog, turn }: TrackedState): boolean {
  if (shown.status === "blocked") return !!reporter?.official && !!run && !dialog;
  return shown.status === "done" && turn !== undefined && turn.outcome === undefined;
}
