import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import { launchCommand, paneEnvironment } from "../launcher.js";
import type { PaneIdentity } from "../pane-engine.js";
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
  private readonly claims: string;

  /** `inherited` names the variables of tmux's global environment. */
  constructor(
    directory: string,
    private readonly inherited: readonly string[],
  ) {
    this.claims = join(directory, "claims");
  }

  /** The arguments of `new-window` or `split-window` that run `command` with `env`. */
  spawnArguments(env: PaneIdentity["env"], command: readonly string[]): string[] {
    const own = paneEnvironment(env);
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
      `. ${quote([this.claims])}/"$TMUX_PANE"`,
    ].join("; ");
  }

  /** Writes a waiting pane's variables, and returns the command that lets it go on. */
  release(tmuxPaneId: string, env: PaneIdentity["env"]): Command {
    const own = paneEnvironment(env);
    const file = join(this.claims, tmuxPaneId);
    const exported = Object.entries(own).filter(([name]) => isShellName(name));
    const script = [
      quote(["rm", "-f", file]),
      quote(["unset", ...this.unwanted(own).filter(isShellName)]),
      // `command` keeps a read-only name from ending the script.
      ...exported.map((pair) => `${quote(["command", "export", pair.join("=")])} 2>/dev/null`),
      quote(["exec", ...launchCommand({}, "")]),
    ];
    mkdirSync(this.claims, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${script.join("\n")}\n`, { mode: 0o600 });
    return ["wait-for", "-S", `nagi${tmuxPaneId}`];
  }

  private unwanted(own: Record<string, string>): string[] {
    return ["TMUX", "TMUX_PANE", ...this.inherited.filter((name) => !(name in own))];
  }
}

function isShellName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}
