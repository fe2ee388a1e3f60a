import { basename } from "node:path";
import type { Environment } from "@nagi/core";
import { quote } from "shell-quote";
import { plainLines, plainText } from "../support/plain-text.js";

/** A link lasts for days and nobody watches it, so it asks nothing and lends the host nothing. */
const SSH_OPTIONS = [
  "BatchMode=yes",
  "ClearAllForwardings=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
  // It uses a shared connection that is open, but the user's own must not come to depend on it.
  "ControlMaster=no",
  "RemoteCommand=none",
  "RequestTTY=no",
].flatMap((option) => ["-o", option]);

/** Why a host cannot be reached. */
export class HostFault extends Error {
  /** @param refused The host turned the login down, and may ban a machine that keeps trying. */
  constructor(
    message: string,
    readonly refused = false,
  ) {
    super(message);
  }
}

/** What opens the pipe. The words added to the prefix mean the same to a shell and to `exec`. */
export function pipeCommand([program = "", ...words]: readonly string[]): [string, ...string[]] {
  const options = basename(program) === "ssh" ? SSH_OPTIONS : [];
  return [program, ...options, ...words, "nagi", "host", "pipe"];
}

/** A prefix that passes variables on must not lead the other Nagi to this one's socket. */
export function pipeEnvironment(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("NAGI_")));
}

/** Says what to do about a command that ended before Nagi greeted, given what it printed. */
export function explainEnd(
  name: string,
  prefix: readonly string[],
  status: number | null,
  printed: string,
): HostFault {
  const run = prefix
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote([word])))
    .join(" ");
  if (/IDENTIFICATION HAS CHANGED/.test(printed)) {
    return new HostFault(`The host key of ${name} has changed. See why with: ${run}`, true);
  }
  if (/Host key verification failed/.test(printed)) {
    return new HostFault(`The host key of ${name} is not known yet. Check it with: ${run}`, true);
  }
  if (/Permission denied \(|Too many authentication failures/.test(printed)) {
    return new HostFault(
      `${name} wants a password or another key, and Nagi types none. Use ssh-copy-id or ssh-add, until this asks nothing: ${run} true`,
      true,
    );
  }
  if (/unknown command '(host|pipe)'|too many arguments/.test(printed)) {
    return new HostFault(`The Nagi on ${name} is too old to be reached. Update it there.`);
  }
  if (status === 127 || /\bnagi\b.*(not found|No such file)|not found: nagi/.test(printed)) {
    return new HostFault(
      `${name} has no nagi, or no node, on the PATH of a command. Install them there, until this works: ${run} nagi --version`,
    );
  }
  const last = plainText(plainLines(printed).trim().split("\n").at(-1) ?? "", 200);
  const why = last ? ` ("${last}")` : "";
  return new HostFault(`Cannot reach ${name}${why}. Try: ${run} nagi --version`);
}
