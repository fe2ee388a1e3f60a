import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CliError } from "../../output/failure.js";
import { RESET_MODES, type Terminal } from "../terminal.js";

/** Lends the terminal to tmux, which draws through standard input and prints only why it ended. */
export async function runTmuxClient(
  terminal: Terminal,
  [program = "", ...args]: readonly string[],
): Promise<"detached" | "ended" | "lost"> {
  terminal.release();
  const child = spawn(program, args, { stdio: ["inherit", "pipe", "pipe"] });
  const exited = once(child, "exit");
  terminal.onSignal = () => {
    child.kill();
    return exited;
  };
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  terminal.onSignal = undefined;

  const said = (output + errors).trim();
  if (/\[(detached|terminated|lost tty)/.test(said)) return "detached";
  if (/\[exited|find (session|window)|no sessions/.test(said)) return "ended";
  if (child.signalCode || /server exited|no server|error connecting/.test(said)) {
    terminal.write(RESET_MODES);
    return "lost";
  }
  throw new CliError(`tmux cannot use this terminal: ${said}`);
}
