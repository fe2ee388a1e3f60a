import { ApiError } from "@nagi/protocol";
import type { Status } from "../model/tracked-state.js";
import type { GuestTerminal } from "../terminals/engine.js";
import type { TrackedAgent } from "../tracking/tracked-agent.js";

/** A terminal that Nagi owns, or with `guest` the row of an agent elsewhere. Only the registry changes it. */
export interface Pane {
  readonly id: string;
  readonly workspace: Workspace;
  /** Follows whichever agent runs in it. It is watched once the terminal runs. */
  readonly agent: TrackedAgent;
  readonly label?: string;
  /** The name given to `agent.start`. */
  readonly name?: string;
  /** Its name and label, as they were when a known agent last ran in it. */
  readonly agentNames: readonly string[];
  /** Counts the updates that clients were told of. */
  readonly revision: number;
  /** Set for an agent outside Nagi's panes. Its `terminal` is there if that can be reached. */
  readonly guest?: { readonly terminal: GuestTerminal | undefined };
}

/** A group of panes that are shown together. Only the registry changes it. */
export interface Workspace {
  readonly id: string;
  /** That of its one tab. */
  readonly tabId: string;
  readonly label: string;
  readonly panes: readonly Pane[];
  readonly nextPane: number;
  /** The pane that gets the focus when the workspace does. */
  readonly activePane?: Pane;
  /** The engine's own description of how the panes are arranged. */
  readonly layout?: string;
  /** That of the pane that most needs the user. */
  readonly status: Status;
  readonly focused: boolean;
  /** What the screen shows before its label. */
  readonly number: number;
}

/** How long the saved session goes on holding a pane that has gone without the user's wish. */
export type Keep = "awhile" | "until-next-start";

/**
 * `claimed`: the user made the pane with a tmux key, and it has been given its id. `opened`: its
 * terminal runs. `replaced`: a new terminal runs in it, for a resume or after the engine was lost.
 */
export type TerminalNews = "claimed" | "opened" | "replaced" | "exited";

export type WorkspaceChange =
  | { type: `pane_${TerminalNews | "created" | "updated" | "focused"}`; pane: Pane }
  /** `dropped`: it is taken out without a word to clients. */
  | { type: "pane_closed" | "pane_dropped"; pane: Pane; keep?: Keep }
  | { type: `workspace_${"created" | "updated" | "closed"}`; workspace: Workspace }
  /** A name, a layout or the focus. */
  | { type: "rearranged" };

export function placeOf({ guest }: Pane): "pane" | "tmux" | "terminal" {
  if (!guest) return "pane";
  return guest.terminal ? "tmux" : "terminal";
}

/** @throws ApiError unless the agent runs in the user's own tmux. */
export function guestTerminalOf({ id, guest }: Pane): GuestTerminal {
  if (guest?.terminal) return guest.terminal;
  throw new ApiError(
    "agent_out_of_reach",
    `${id} runs in a terminal that is neither Nagi's nor tmux's, so Nagi cannot show it or type there`,
  );
}

export function terminalIdOf({ id, guest }: Pane): string {
  return guest ? id : `term_${id.replace(":", "")}`;
}

/** Whether a known agent ran in the pane under this name, and no other has taken its place. */
export function agentHasLeft({ agent: { state }, agentNames }: Pane, name: string): boolean {
  return agentNames.includes(name) && !state.run && !state.resuming;
}
