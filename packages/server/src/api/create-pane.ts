import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Environment } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import { canEnter, labelForDirectory, usableDirectory } from "../support/paths.js";
import { plainText } from "../support/plain-text.js";
import type { Split } from "../terminals/engine.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Pane } from "../workspaces/pane.js";
import type { Panes } from "../workspaces/panes.js";
import { type CommandRequest, chooseCommand } from "./pane-command.js";

const MAX_NOTICE_LENGTH = 500;

export interface NewPane extends CommandRequest {
  cwd?: string;
  focus?: boolean;
  name?: string;
  /** The label of the new workspace, when there is no `beside`. */
  label?: string;
  /** Printed in the pane before its shell or command starts. */
  notice?: string;
  /** The pane to split. Without one, the pane starts a workspace. */
  beside?: Pane;
  /** Default: wherever there is most room. */
  direction?: Split["direction"];
  ratio?: number;
}

/** Checks a request for a pane, and starts it. */
export async function createPane(
  panes: Panes,
  { settings, env }: Knowledge,
  request: NewPane,
): Promise<Pane> {
  const { registry } = panes;
  const { beside, direction, ratio } = request;
  const cwd = chooseDirectory(env, request);
  const command = chooseCommand(panes.environments, settings.catalog, request, cwd);
  const { argv } = command;

  const workspace =
    beside?.workspace ?? registry.addWorkspace(request.label ?? labelForDirectory(cwd));
  const pane = registry.addPane(workspace, cwd, { name: request.name });
  const failureNotice = argv && `nagi: ${plainText(argv[0] ?? "")} ended with an error.`;
  const split = beside && direction && { targetPaneId: beside.id, direction, ratio };
  const notice = request.notice && plainText(request.notice, MAX_NOTICE_LENGTH);
  await panes.open(pane, { ...command, notice, failureNotice, split });
  if (registry.has(pane)) {
    if (request.focus) await panes.focus(pane, { pane: request.caller_env?.NAGI_PANE_ID });
    // The answer names the agent and its directory, if they can be seen by now.
    await Promise.allSettled([panes.recordLayout(workspace), pane.agent.refresh()]);
  }
  return pane;
}

function chooseDirectory(env: Environment, { cwd, beside }: NewPane): string {
  const facts = beside?.agent.state.facts;
  if (cwd === undefined) return usableDirectory(env, facts?.foregroundCwd, facts?.cwd);
  const home = env.HOME ?? "/";
  const directory = resolve(home, cwd.replace(/^~(?=\/|$)/, "."));
  if (!canEnter(directory)) {
    const shown = plainText(directory, 1000);
    throw new ApiError("invalid_cwd", `${shown} is not a directory that can be entered`);
  }
  // The system reports directories without links, so this one does not change at the first look.
  return realpathSync(directory);
}
