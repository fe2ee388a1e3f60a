import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { ApiError } from "@nagi/protocol";
import type { Services } from "../services.js";
import { canEnter, labelForDirectory, usableDirectory } from "../support/directories.js";
import { plainText } from "../support/plain-text.js";
import type { SplitDirection } from "../terminals/engine.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { announcePane, focusPane, recordLayout, startPane } from "../workspaces/lifecycle.js";
import { type CommandRequest, chooseCommand } from "./pane-command.js";

export interface NewPane extends CommandRequest {
  cwd?: string;
  focus?: boolean;
  name?: string;
  /** The label of the new workspace, when there is no `beside`. */
  label?: string;
  /** The pane to split. Without one, the pane starts a workspace. */
  beside?: Pane;
  /** Default: wherever there is most room. */
  direction?: SplitDirection;
  ratio?: number;
}

/** Checks a request for a pane, starts it, and resolves once it is saved. */
export async function createPane(services: Services, request: NewPane): Promise<Pane> {
  const { registry, saver } = services;
  const { beside, direction, ratio } = request;
  const cwd = chooseDirectory(services, request);
  const command = chooseCommand(services, request, cwd);
  const { argv } = command;

  const workspace =
    beside?.workspace ?? registry.addWorkspace(request.label ?? labelForDirectory(cwd));
  const pane = registry.addPane(workspace, cwd);
  pane.name = request.name;
  const failureNotice = argv && `nagi: ${plainText(argv[0] ?? "")} ended with an error.`;
  const split = beside && direction && { targetPaneId: beside.id, direction, ratio };
  try {
    // In turn, so that a stop waits for it.
    await pane.inTurn(() => startPane(services, pane, { ...command, failureNotice, split }));
  } catch (error) {
    registry.removePane(pane);
    // A save for another reason may have included it.
    saver.layoutChanged();
    throw error;
  }
  if (registry.has(pane)) {
    announcePane(services, pane);
    if (request.focus) await focusPane(services, pane, { pane: request.caller_env?.NAGI_PANE_ID });
    await recordLayout(services, workspace);
  }
  await saver.saved();
  return pane;
}

function chooseDirectory({ env }: Services, { cwd, beside }: NewPane): string {
  if (cwd === undefined) return usableDirectory(env, beside?.foregroundCwd, beside?.cwd);
  const home = env.HOME ?? "/";
  const directory = resolve(home, cwd.replace(/^~(?=\/|$)/, "."));
  if (!canEnter(directory)) {
    const shown = plainText(directory, 1000);
    throw new ApiError("invalid_cwd", `${shown} is not a directory that can be entered`);
  }
  // The system reports directories without links, so this one does not change at the first look.
  return realpathSync(directory);
}
