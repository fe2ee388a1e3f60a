import { quote } from "shell-quote";
import type { PaneIdentity } from "../engine.js";
import { launchCommand, withoutOuterTerminal } from "../launcher.js";
import { CONTROL_SESSION, type Command, DOORBELL } from "./syntax.js";

/** Set by a pane made by key, once it is waiting for its identity. */
export const WAITING_OPTION = "@nagi-waiting";
/** A format that tells who started a pane: `key`, `server` or `other`. */
export const ORIGIN_FORMAT =
  "#{?#{m:*nagi-claim*,#{pane_start_command}},key,#{?#{m:*env -u NAGI_SPAWNED *,#{pane_start_command}},server,other}}";

/**
 * How panes get exactly their own environment. tmux gives each its global one too, which is there
 * for popups, and `TMUX`, with which a bare `tmux kill-server` in a pane would end every agent.
 */
export class PaneCommands {
  /** `inherited` names the variables of tmux's global environment. */
  constructor(private readonly inherited: readonly string[]) {}

  /** The arguments of `new-window` or `split-window` that run `command` with `env`. */
  spawnArguments(env: PaneIdentity["env"], command: readonly string[]): string[] {
    const own = withoutOuterTerminal(env);
    // Values go through -e, because other users can read a command line.
    const variables = Object.entries(own).flatMap((pair) => ["-e", pair.join("=")]);
    const unset = this.unwanted(own).flatMap((name) => ["-u", name]);
    // tmux overwrites SHELL.
    const shell = `SHELL=${own.SHELL ?? "/bin/sh"}`;
    return [...variables, "/usr/bin/env", "-u", "NAGI_SPAWNED", ...unset, shell, ...command];
  }

  /**
   * What a pane made by key runs. It rings the server and waits for its variables, so that only
   * the server ever counts ids. What the user types meanwhile stays in the terminal for the shell.
   */
  waitingScript(tmux: string): string {
    const notice =
      "Waiting for the Nagi server. Start it from another pane with: nagi server start";
    return [
      ": nagi-claim",
      `[ -n "$(${tmux} list-clients -t '=${CONTROL_SESSION}')" ] || echo '${notice}'`,
      `${tmux} set -p -t "$TMUX_PANE" ${WAITING_OPTION} 1 ';' ${quote([...DOORBELL])} ';' wait-for "nagi$TMUX_PANE"`,
      `eval "$(${tmux} show-buffer -b "nagi$TMUX_PANE" ';' delete-buffer -b "nagi$TMUX_PANE")"`,
    ].join("; ");
  }

  /** The commands that hand a waiting pane its variables. They may hold keys, so no file is used. */
  release(tmuxPaneId: string, env: PaneIdentity["env"]): Command[] {
    const own = withoutOuterTerminal(env);
    const exported = Object.entries(own).filter(([name]) => isShellName(name));
    const script = [
      quote(["unset", ...this.unwanted(own).filter(isShellName)]),
      // `command` keeps a read-only name from ending the script.
      ...exported.map((pair) => `${quote(["command", "export", pair.join("=")])} 2>/dev/null`),
      quote(["exec", ...launchCommand({}, "")]),
    ];
    return [
      ["set-buffer", "-b", `nagi${tmuxPaneId}`, "--", script.join("\n")],
      ["wait-for", "-S", `nagi${tmuxPaneId}`],
    ];
  }

  private unwanted(own: Record<string, string>): string[] {
    return ["TMUX", "TMUX_PANE", ...this.inherited.filter((name) => !(name in own))];
  }
}

function isShellName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}
