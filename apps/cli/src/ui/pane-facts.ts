import { basename } from "node:path";
import { type HistoryEntry, type PaneInfo, standingOf } from "@nagi/protocol/client";
import { gap, joined, type Line, span, tilde } from "./text.js";
import { badge, MUTED } from "./theme.js";

/** The name on the pane's border, under tmux. */
export function nameOf({ display_agent, label, name, agent }: PaneInfo): string {
  return display_agent ?? label ?? name ?? agent ?? "shell";
}

/** Which agent it is, and under which profile: `AGENT@work`. */
export function agentOf({ display_agent, agent, profile }: Partial<PaneInfo>): string {
  return (display_agent ?? agent ?? "shell") + (profile ? `@${profile}` : "");
}

/** The host in a pane's id, unless the pane is on this machine. */
export function hostOf(paneId: string): string | undefined {
  return /^([^/]+)\//.exec(paneId)?.[1];
}

/** That of a host's agent reads `HOST:PATH`, which is no path here. */
export function directoryOf({ foreground_cwd, cwd, host }: PaneInfo): string {
  return (host ? `${host}:` : "") + (foreground_cwd ?? cwd ?? "");
}

/** `shop:main` in a repository, else the directory. */
export function placeOf(pane: PaneInfo): string {
  const directory = pane.host ? basename(directoryOf(pane)) : tilde(directoryOf(pane));
  return [pane.repo, pane.branch].filter(Boolean).join(":") || directory;
}

/** As {@link placeOf}, for a conversation of the history, which knows no repository's name. */
export function pastPlaceOf({ cwd, branch }: HistoryEntry): string {
  return branch ? `${basename(cwd)}:${branch}` : tilde(cwd);
}

/** The reported text that stands for the status. None may hide a failure. */
export function stateLabelOf(pane: PaneInfo): string | undefined {
  return standingOf(pane) === "failed" ? undefined : pane.state_labels?.[pane.agent_status];
}

/** The symbol and colour follow the semantic state, whatever its label says. */
export function stateOf(pane: PaneInfo): Line {
  return pane.agent === undefined ? [] : badge(standingOf(pane), stateLabelOf(pane));
}

export function tokensOf({ tokens = {} }: PaneInfo): Line {
  const pairs = Object.entries(tokens).map(([key, value]) => [span(`${key}=`, MUTED), span(value)]);
  return joined(pairs, gap(2));
}

/** Where an agent runs, if that is outside Nagi's panes. */
export function outsideOf(pane: PaneInfo | undefined): string | undefined {
  if (pane?.place === "tmux") return "your tmux";
  return pane?.place === "terminal" ? "another terminal" : undefined;
}

/** Whether a restart would lose an agent's conversation. It leaves an outside agent running. */
export function willNotResume(pane: PaneInfo | undefined): boolean {
  return pane?.agent !== undefined && !pane.resumable && !pane.stale && !outsideOf(pane);
}
