import type { Environment } from "@nagi/core";
import type { NagiEvent } from "@nagi/protocol";
import { presentation } from "../model/changes.js";
import { plainText } from "../support/plain-text.js";
import { printable } from "../terminals/terminal-text.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { Pane } from "../workspaces/pane.js";
import { type Argv, CommandQueue, desktopCommand } from "./notification-commands.js";

const MAX_BODY_LENGTH = 200;
const VERBS = { blocked: "needs you", done: "is done" };

type Notification = Extract<NagiEvent["data"], { type: "pane_notification" }>;

/**
 * Makes the subscriber that tells the user of each step into `blocked` or `done` that they are not
 * looking at. An agent's pane, if it has one, gives it a name and a workspace.
 * @param send Reaches the terminals that are attached.
 */
export function notifier(
  { settings, env, log }: Knowledge,
  socketPath: string,
  send: (notification: Notification) => void,
): (change: TrackedChange, pane?: Pane) => void {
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

  return (change, pane) => {
    if (change.type !== "status") return;
    const { id, state } = change.agent;
    const { agent = "", status } = change.to;
    if (
      state.viewed ||
      status === change.from.status ||
      (status !== "blocked" && status !== "done")
    )
      return;
    const { notifications } = settings.config;
    if (!notifications[`on_${status}`]) return;

    const { bell, terminal, desktop, command } = notifications;
    const { id: workspace_id = "", label = "" } = pane?.workspace ?? {};
    const shown = presentation(state, agent);
    const name = shown.display_agent ?? pane?.label ?? pane?.name ?? agent;
    const detail = (status === "blocked" && state.reporter?.message) || shown.title;
    const title = printable(`${name} ${VERBS[status]}`);
    const body = printable(
      plainText([label, detail].filter(Boolean).join(": "), MAX_BODY_LENGTH, " "),
    );
    const about = { pane_id: id, workspace_id, agent_status: status };
    send({ type: "pane_notification", ...about, title, body, bell, terminal });

    if (desktop) run("desktop", desktopCommand(title, body));
    if (command.trim() === "") return;
    run("command", ["/bin/sh", "-c", command], {
      NAGI_SOCKET_PATH: socketPath,
      NAGI_NOTIFY_STATUS: status,
      NAGI_NOTIFY_AGENT: agent,
      NAGI_NOTIFY_NAME: name,
      NAGI_NOTIFY_PANE_ID: id,
      NAGI_NOTIFY_WORKSPACE_ID: workspace_id,
      NAGI_NOTIFY_WORKSPACE: label,
      NAGI_NOTIFY_CWD: state.facts.foregroundCwd ?? state.facts.cwd,
      NAGI_NOTIFY_TITLE: title,
      NAGI_NOTIFY_BODY: body,
    });
  };
}
