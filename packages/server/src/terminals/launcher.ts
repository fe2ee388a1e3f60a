import type { Environment } from "@nagi/core";
import { canEnter } from "../support/paths.js";
import type { SpawnRequest } from "./engine.js";
import { EngineError } from "./engine-error.js";
import { printable } from "./terminal-text.js";

/** Undoes what a program that crashed may have left on: other screen, mouse, key protocols. */
export const RESET_MODES =
  "\x1b[?1047l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?25h\x1b[<99u\x1b[>4m\x1b[0m\x1b]2;\x07\x1b]9;4;0\x07";
const RESET_FORMAT = RESET_MODES.replaceAll("\x1b", "\\033").replaceAll("\x07", "\\007");

// macOS sets up PATH in the login profile, and its terminals start login shells.
const SHELL_FLAGS = process.platform === "darwin" ? " -l" : "";

/** Names a pane's first process, and so tells what runs on its terminal from a daemon it started. */
export const PANE_PID_VARIABLE = "NAGI_PANE_PID";

/**
 * The first process of every pane. Its arguments are the notice, the failure notice, the file for
 * the exit status (empty if the pane ends with the program), an `ENV=` setting to put back, and the
 * program: data, never code.
 *
 * With job control (`set -m`) the program is the foreground group, as if a shell had started it.
 * No shell could take that job over after Ctrl-Z, so the script itself offers to continue it.
 * Where `sh` is bash, a stopped job breaks any loop, and an interrupted one ends the script.
 */
const SCRIPT = String.raw`
nagi_say() { [ -z "$1" ] || printf '\033[33m%s\033[0m\n' "$1"; }
nagi_shell() {
  command -v "$SHELL" >/dev/null 2>&1 || SHELL=/bin/sh
  exec "$SHELL"${SHELL_FLAGS}
}
nagi_ended() {
  trap - EXIT
  set +m
  unset NAGI_AGENT
  stty "$nagi_tty" 2>/dev/null || exit "$1"
  printf '${RESET_FORMAT}'
  [ "$1" = 0 ] || [ "$1" = 130 ] || nagi_say "$nagi_failure"
  { echo "$1" >"$nagi_file"; } 2>/dev/null
  nagi_shell
}
nagi_returned() {
  [ "$1" -gt 128 ] || nagi_ended "$1"
  case $(kill -l "$1" 2>/dev/null) in TSTP|STOP|TTIN|TTOU) ;; *) nagi_ended "$1" ;; esac
  stty "$nagi_tty"
  nagi_say 'Suspended. Press Enter to continue.'
  read -r nagi_line
  fg >/dev/null
  nagi_returned $?
}
export ${PANE_PID_VARIABLE}=$$
nagi_say "$1"
nagi_failure=$2 nagi_file=$3
[ -z "$4" ] || export "$4"
shift 4
[ $# -gt 0 ] || nagi_shell
[ -n "$nagi_file" ] || exec "$@"
nagi_tty=$(stty -g)
set -m
trap : INT QUIT TSTP
trap 'exit 143' TERM
trap '[ $? != 130 ] || nagi_ended 130' EXIT
(exec "$@")
nagi_returned $?
`;

/** What describes the terminal of the server or of a caller, and would mislead a pane. */
const OUTER_TERMINAL =
  /^(NAGI_VIEW(_PANE)?|TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|TERM|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|VTE_VERSION|WT_SESSION|LC_TERMINAL(_VERSION)?|GPG_TTY|SSH_TTY|(KITTY|ITERM|WEZTERM|ZELLIJ|ALACRITTY|GHOSTTY|KONSOLE)(_\w+)?)$/;

/** The command that runs a request. `statusFile` is where a `thenShell` program's status goes. */
export function launchCommand(
  request: Partial<SpawnRequest>,
  statusFile: string,
): [string, ...string[]] {
  const { argv = [], notice = "", failureNotice = "" } = request;
  const file = request.thenShell && argv.length > 0 ? statusFile : "";
  const notices = [notice, failureNotice].map((text) => text.split("\n").map(printable).join("\n"));
  const script = ["-c", SCRIPT, "nagi", ...notices, file];
  if (file === "") return ["/bin/sh", ...script, "", ...argv];
  // Only when it is interactive does bash 3.2, the `sh` of macOS, notice that a job has stopped, or
  // bash 5 outlive a job's Ctrl-C. But an interactive `sh` would run the user's file in `ENV`.
  const hidden = request.env?.ENV === undefined ? "" : `ENV=${request.env.ENV}`;
  return ["/usr/bin/env", "-u", "ENV", "/bin/sh", "-i", ...script, hidden, ...argv];
}

/** A pane's variables, less those that are unset and `TERM`, which each engine sets. */
export function withoutOuterTerminal(env: Environment): Record<string, string> {
  const kept = Object.entries(env).filter(
    ([name, value]) => value !== undefined && !OUTER_TERMINAL.test(name),
  );
  return { ...Object.fromEntries(kept), COLORTERM: "truecolor" };
}

/** Refuses what both engines would otherwise get silently wrong. */
export function checkSpawnRequest({ cwd, argv = [], env }: SpawnRequest): void {
  if ([cwd, ...argv, ...Object.entries(env).flat()].some((text) => text?.includes("\0"))) {
    throw new EngineError("spawn_failed", "a command, directory or variable holds a NUL character");
  }
  if (!canEnter(cwd)) {
    throw new EngineError("spawn_failed", `cannot start a pane in ${cwd}: no such directory`);
  }
}
