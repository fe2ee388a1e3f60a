import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import type { ProbeCommand } from "../doctor/probe.js";

/** How an agent runs a registered line. */
export interface HookRunner {
  /** `login` is the account's own shell, if that is bash or zsh. Default: `sh`. */
  shell?: "sh" | "bash" | "login";
  /** It may append the event to the line as a here-document, where most write to standard input. */
  hereDocument?: boolean;
}

function loginShell(): string | undefined {
  try {
    const shell = userInfo().shell ?? "";
    return /\/(?:bash|zsh)$/.test(shell) && existsSync(shell) ? shell : undefined;
  } catch {
    // A container's user may have no account.
    return undefined;
  }
}

/** The commands by which an agent may run `line` on an event, one for each way of passing it. */
export function hookRuns(
  { shell, hereDocument }: HookRunner,
  line: string,
  payload: string,
): [ProbeCommand, ...ProbeCommand[]] {
  const program = (shell === "login" && loginShell()) || (shell === "bash" ? "bash" : "/bin/sh");
  const piped: ProbeCommand = { argv: [program, "-c", line], input: payload };
  if (!hereDocument) return [piped];
  return [piped, { argv: [program, "-c", `${line} <<'EVENT_END'\n${payload}\nEVENT_END`] }];
}
