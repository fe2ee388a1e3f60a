import type { HistoryRecord } from "../conversations/history-format.js";
import type { Resume } from "../conversations/resume-plan.js";
import type { Conversation } from "../model/tracked-state.js";
import { labelForDirectory } from "../support/paths.js";
import { optionalLabel, plainText } from "../support/plain-text.js";
import { agentHasLeft, type Pane } from "./pane.js";
import type { Panes, StartOptions } from "./panes.js";
import type { Registry } from "./registry.js";

const MAX_NOTICE_LENGTH = 1000;
export const KEPT = "The session is kept for the next restart.";

type Plan = Resume & { cwd: string };

/** A line of Nagi's own on a pane's screen. */
export function notice(text: string): string {
  return `nagi: ${plainText(text, MAX_NOTICE_LENGTH)}`;
}

/** What a pane runs to resume a conversation. */
export function resumeOptions({ agent }: Conversation, plan: Resume): StartOptions {
  const { argv, env, cover, notes, typed } = plan;
  return {
    argv,
    env,
    cover,
    notice: notes.map(notice).join("\n"),
    // A command that was cut short could lack a flag that restricts the agent.
    failureNotice: `nagi: Could not resume ${agent}. ${KEPT} To try again now: ${typed}`,
  };
}

/** Ends all that runs in a pane, and resumes a conversation there. Call it from a task of `inTurn`. */
export async function reopenInPlace(
  panes: Panes,
  pane: Pane,
  record: HistoryRecord,
  plan: Plan,
): Promise<void> {
  const { registry } = panes;
  const { agent } = pane;
  const { viewed } = agent.state;
  // The end of what ran here is no news, and must not count as the end of the resume.
  agent.stop();
  agent.dispatch({ type: "recall", known: { viewed } });
  prepare(registry, pane, record, plan);
  try {
    await panes.start(pane, { ...resumeOptions(record.conversation, plan), replace: true });
  } catch (error) {
    if (registry.has(pane)) panes.remove(pane, "awhile");
    await panes.engine().close(pane.id);
    throw error;
  }
  if (!registry.has(pane)) return;
  registry.publishTerminal(pane, "replaced");
  registry.updatePane(pane);
  registry.updateWorkspace(pane.workspace);
}

/** Resumes a conversation in a new pane, which without `beside` gets a workspace of its own. */
export async function reopenInNewPane(
  panes: Panes,
  record: HistoryRecord,
  plan: Plan,
  beside?: Pane,
): Promise<Pane> {
  const { registry } = panes;
  const label = optionalLabel(record.name) ?? labelForDirectory(plan.cwd);
  const workspace = beside?.workspace ?? registry.addWorkspace(label);
  const pane = registry.addPane(workspace, plan.cwd, { label: optionalLabel(record.label) });
  prepare(registry, pane, record, plan);
  await panes.open(pane, resumeOptions(record.conversation, plan));
  if (beside) await panes.recordLayout(workspace);
  return pane;
}

function prepare(
  registry: Registry,
  pane: Pane,
  record: HistoryRecord,
  { cwd, launch }: Plan,
): void {
  const { agent } = pane;
  const conversation = { ...record.conversation, ...(launch && { launch }) };
  const gone = { resumeFault: undefined, sighted: undefined, startTimes: {} };
  agent.note({ ...gone, cwd, foregroundCwd: undefined, resumeAt: agent.clock.now() });
  agent.dispatch({
    type: "restore",
    conversation,
    resuming: true,
    interrupted: record.interrupted,
  });

  const name = optionalLabel(record.name);
  if (name === undefined || pane.name !== undefined) return;
  const holder = [...registry.panes.values()].find((other) => other.name === name);
  if (holder && !agentHasLeft(holder, name)) return;
  registry.setName(pane, name);
  if (!holder) return;
  registry.setName(holder, undefined);
  registry.updatePane(holder);
}
