import { spawn } from "node:child_process";
import type { Command } from "../tmux/syntax.js";

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_LENGTH = 16 * 1024 * 1024;

/** A pane of the user's own tmux, as the processes in it name it. */
export interface TmuxAddress {
  socket: string;
  serverPid: number;
  /** The `PATH` on which to look for the tmux program. */
  searchPath: string | undefined;
  /** Such as `%3`. */
  pane: string;
  panePid: number;
}

export interface TmuxReply {
  /** All that was printed before the first command that failed. */
  output: string;
  /** What tmux said, if a command failed. */
  fault?: string;
}

/**
 * Runs commands through a client that attaches to nothing. A control client would count as attached,
 * fire the user's hooks and change their session's environment.
 * @param program The tmux program, with the flags that choose its socket.
 * @param input For a command that reads the file `-`.
 */
export function callTmux(
  [path = "", ...flags]: readonly string[],
  commands: readonly Command[],
  input?: string,
): Promise<TmuxReply> {
  const args = commands.flatMap((command, index) => (index > 0 ? [";", ...command] : command));
  return new Promise((resolve, reject) => {
    const child = spawn(path, ["-u", ...flags, ...args], { env: {}, cwd: "/" });
    let [output, fault] = ["", ""];
    // The client hands its pipes to the server, so they stay open for as long as that hangs.
    function giveUp(error: Error): void {
      clearTimeout(timer);
      child.kill("SIGKILL");
      for (const pipe of child.stdio) pipe?.destroy();
      reject(error);
    }
    const timer = setTimeout(() => giveUp(new Error("tmux does not answer")), TIMEOUT_MS);
    child.on("error", giveUp).on("close", (status) => {
      clearTimeout(timer);
      resolve({ output, fault: status === 0 ? undefined : fault.trim() || "tmux failed" });
    });
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (output.length > MAX_OUTPUT_LENGTH) giveUp(new Error("tmux prints too much"));
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      fault ||= text;
    });
    // A client that has ended says why in its own words.
    child.stdin?.on("error", () => undefined).end(input);
  });
}
