import type { PaneInfo } from "@nagi/protocol/client";
import { gap, joined, type Line, span } from "./text.js";
import { BAD, badge, MUTED } from "./theme.js";

/** The name on the pane's border, under tmux. */
export function nameOf({ display_agent, label, name, agent }: PaneInfo): string {
  return display_agent ?? label ?? name ?? agent ?? "shell";
}

export function directoryOf({ foreground_cwd, cwd }: PaneInfo): string {
  return foreground_cwd ?? cwd ?? "";
}

/** The symbol and colour follow the semantic state, whatever its label says. */
export function stateOf({ agent, agent_status, state_labels }: PaneInfo): Line {
  return agent === undefined ? [] : badge(agent_status, state_labels?.[agent_status]);
}

/** What the pane is about: why it waits, its title and its tokens. */
export function summaryOf(pane: PaneInfo): Line {
  const { agent_status, message = "", title, terminal_title = "", tokens = {} } = pane;
  const about = joined(
    [
      [span(message, agent_status === "blocked" ? BAD : {})],
      [title === undefined ? span(withoutSpinner(terminal_title), MUTED) : span(title)],
    ],
    span(" · ", MUTED),
  );
  const pairs = Object.entries(tokens).map(([key, value]) => [span(`${key}=`, MUTED), span(value)]);
  return joined([about, ...pairs], gap(2));
}

/** Agents put a moving symbol before their terminal title. */
function withoutSpinner(title: string): string {
  return title.replace(/^[\p{So}·*] /u, "");
}
