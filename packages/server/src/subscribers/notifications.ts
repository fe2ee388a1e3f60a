import type { Shown } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { plainText } from "../support/plain-text.js";
import { printable } from "../terminals/terminal-text.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { CommandQueue, desktopCommand, type Job } from "./notification-commands.js";

const MAX_BODY_LENGTH = 200;
const VERBS = { blocked: "needs you", done: "is done" };

const queue = new CommandQueue();

/** Tells the user of each step into `blocked` or `done` that they are not looking at. */
export function notifyOfChanges(
  services: Services,
  pane: Pane,
  before: Shown,
  changes: readonly Shown[],
): void {
  if (pane.state.viewed) return;
  for (const [index, { agent, status }] of changes.entries()) {
    if (status !== "blocked" && status !== "done") continue;
    const previous = changes[index - 1] ?? before;
    if (status !== previous.status && services.config.notifications[`on_${status}`]) {
      notify(services, pane, agent ?? "", status);
    }
  }
}

function notify(services: Services, pane: Pane, agent: string, status: keyof typeof VERBS): void {
  const { config, events, paths } = services;
  const { bell, terminal, desktop, command } = config.notifications;
  const runsProgram = desktop || command.trim() !== "";
  if (!runsProgram && !events.heard(pane.id)) return;
  const { workspace } = pane;
  const shown = pane.presentation(agent);
  const name = shown.display_agent ?? pane.label ?? pane.name ?? agent;
  const detail = (status === "blocked" && pane.state.reporter?.message) || shown.title;
  const title = printable(`${name} ${VERBS[status]}`);
  const body = printable(
    plainText(detail ? `${workspace.label}: ${detail}` : workspace.label, MAX_BODY_LENGTH, " "),
  );

  const ids = { pane_id: pane.id, workspace_id: workspace.id };
  events.emit(pane.id, () => ({
    event: "pane_notification",
    data: { type: "pane_notification", ...ids, agent_status: status, title, body, bell, terminal },
  }));

  if (!runsProgram) return;
  // The server may have been started in a pane, and the command is in none.
  const env = { ...services.env, NAGI_ENV: undefined, NAGI_PANE_ID: undefined };
  if (desktop) {
    const argv = desktopCommand(title, body);
    run(services, "desktop", argv[0], { argv, env });
  }
  if (command.trim() === "") return;
  run(services, "command", "the command", {
    argv: ["/bin/sh", "-c", command],
    env: {
      ...env,
      NAGI_SOCKET_PATH: paths.socketPath,
      NAGI_NOTIFY_STATUS: status,
      NAGI_NOTIFY_AGENT: agent,
      NAGI_NOTIFY_NAME: name,
      NAGI_NOTIFY_PANE_ID: pane.id,
      NAGI_NOTIFY_WORKSPACE_ID: workspace.id,
      NAGI_NOTIFY_WORKSPACE: workspace.label,
      NAGI_NOTIFY_CWD: pane.foregroundCwd ?? pane.cwd,
      NAGI_NOTIFY_TITLE: title,
      NAGI_NOTIFY_BODY: body,
    },
  });
}

function run({ log }: Services, setting: string, what: string, job: Omit<Job, "ended">): void {
  // Under `config:`, the warning goes when the settings are read again.
  const topic = `config:notifications:${setting}`;
  queue.add({
    ...job,
    ended: (fault) =>
      fault
        ? log.warn(topic, `A notification failed: ${what} ${fault} (notifications.${setting}).`)
        : log.withdraw(topic),
  });
}
