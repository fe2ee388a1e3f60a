import type { Command } from "commander";
import { clientFor, pathsFor } from "../request.js";
import { bashScript } from "./bash.js";
import { fishScript } from "./fish.js";
import { grammarOf, type ListName } from "./grammar.js";
import { zshScript } from "./zsh.js";

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };
/** The user is waiting at a Tab. */
const QUICKLY = { timeoutMs: 1000 };
/** A shell splits and expands what it is offered, and names come from outside. */
const PLAIN_WORD = /^[\p{L}\p{N}_][\p{L}\p{N}_.:@/-]*$/u;

export type Shell = keyof typeof SCRIPTS;

export function printScript(program: Command, shell: Shell): void {
  process.stdout.write(SCRIPTS[shell](grammarOf(program)));
}

/** Prints nothing when there is no server. */
export async function printList(command: Command, name: ListName): Promise<void> {
  const words = await list(command, name).catch(() => []);
  for (const word of words.filter((word) => PLAIN_WORD.test(word))) {
    process.stdout.write(`${word}\n`);
  }
}

async function list(command: Command, name: ListName): Promise<string[]> {
  if (name === "id") {
    const adapters = await (await import("../../registry.js")).loadAdapters(() => undefined);
    return adapters.map(({ id }) => id);
  }
  if (name === "adapter") {
    return (await (await import("../../added/list.js")).withList()).map(({ id }) => id);
  }
  if (name === "profile" || name === "host") {
    const { readConfig } = await import("@nagi/server/config");
    return Object.keys((await readConfig(pathsFor(command).configFile)).config[`${name}s`] ?? {});
  }
  if (name === "workspace") {
    const { workspaces } = await clientFor(command).request("workspace.list", {}, QUICKLY);
    return workspaces.map(({ workspace_id }) => workspace_id);
  }
  const { panes } = await clientFor(command).request("pane.list", {}, QUICKLY);
  const names = name === "target" ? panes.flatMap((pane) => pane.name ?? []) : [];
  const elsewhere = name === "target" ? await hostTargets(command).catch(() => []) : [];
  return [...panes.map(({ pane_id }) => pane_id), ...names, ...elsewhere];
}

async function hostTargets(command: Command): Promise<string[]> {
  const { hosts } = await clientFor(command).request("host.list", {}, QUICKLY);
  return hosts.flatMap(({ name: host, agents }) =>
    agents.map(({ name, pane_id }) => (name ? `${host}/${name}` : pane_id)),
  );
}
