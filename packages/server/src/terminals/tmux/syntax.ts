/** One tmux command: its name and arguments, unquoted. */
export type Command = readonly string[];

/** Holds the workspaces, one window each. Its current window has the focus. It exists only while it has panes. */
export const PANES_SESSION = "nagi";
/**
 * Holds the same windows behind one of its own, which keeps tmux alive when there are no panes.
 * The server attaches here, so tmux never counts it as someone looking at a pane.
 */
export const CONTROL_SESSION = "nagi-control";
const ANCHOR_WINDOW = `=${CONTROL_SESSION}:0`;

/** Control clients hear of every rename, which lets hooks and scripts wake the server. */
export const DOORBELL: Command = ["rename-window", "-t", ANCHOR_WINDOW, "anchor"];

/** A command as one line that tmux parses back to the same words. */
export function commandLine(command: Command): string {
  return command.map(quoteWord).join(" ");
}

function quoteWord(word: string): string {
  const escaped = word
    .replace(/[\\"$~]/g, "\\$&")
    .replace(/[^ -~\u0080-\uffff]/g, (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"`;
}

/** Text for an argument that tmux expands as a format. Expansion leaves `#`s before a `[` alone. */
export function unexpanded(text: string): string {
  return text.replace(/#+(?![#[])/g, "$&$&");
}

/** Text that is drawn but not expanded, where `#[…]` would still restyle. */
export function unstyled(text: string): string {
  return text.replaceAll("#", "##");
}

/** The flags that make `paste-buffer` pass control characters on, going by its usage line. */
export function rawPasteFlags(usage: string): string[] {
  return /\[-\w*S\w*\]/.test(usage) ? ["-r", "-S"] : ["-r"];
}
