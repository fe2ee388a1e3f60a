// tmux remembers a window's last pane and a session's last window, but not which was left later.
// So each session notes in two options where it is, and where it was before.
import { type Command, commandLine } from "./syntax.js";

const HERE = "@nagi-here";
const LAST = "@nagi-last";

const set = (option: string, value: string): string =>
  `set -t '=#{session_name}:' ${option} '#{${value}}' ; `;

/** It looks at every session, since all that show a window follow its current pane. */
const NOTE = `#{S:#{?#{==:#{${HERE}},#{pane_id}},,${set(LAST, HERE)}${set(HERE, "pane_id")}}}`;
const LAST_IS_OPEN = `#{W:#{P:#{?#{==:#{${LAST}},#{pane_id}},1,}}}`;

export const LAST_PANE_HOOKS: readonly Command[] = [
  "client-session-changed",
  "session-window-changed",
  "window-pane-changed",
].map((hook) => ["set-hook", "-g", hook, commandLine(["run-shell", "-C", NOTE])]);

export const GO_TO_LAST_PANE: Command = [
  "run-shell",
  "-C",
  `#{?${LAST_IS_OPEN},switch-client -t '=#{session_name}:.#{${LAST}}',display-message 'There is no last pane.'}`,
];
