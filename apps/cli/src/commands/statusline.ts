import { NagiClient, NEEDS, needOf } from "@nagi/protocol/client";
import type { Command } from "commander";
import { serverCommand } from "./options.js";
import { pathsFor } from "./request.js";

/** A shell's prompt waits for this command. */
const TIMEOUT_MS = 500;

export function addStatuslineCommand(program: Command): void {
  serverCommand(
    program,
    "statusline",
    "print how many agents need you, for a bar or a prompt",
  ).action(async (_options: unknown, command: Command) => {
    const { socketPath } = pathsFor(command);
    const line = await totals(new NagiClient({ socketPath, timeoutMs: TIMEOUT_MS }));
    if (line) process.stdout.write(`${line}\n`);
  });
}

/** Such as `▲2 ✓1`. A server that is absent or silent has no totals. */
async function totals(client: NagiClient): Promise<string> {
  const [{ agents }, { hosts }, { symbol }] = await Promise.all([
    client.request("agent.list", {}).catch(() => ({ agents: [] })),
    client.request("host.list", {}).catch(() => ({ hosts: [] })),
    import("../ui/theme.js"),
  ]);
  const marks = [...agents, ...hosts.flatMap((host) => host.agents)]
    .filter(({ stale }) => !stale)
    .map((agent) => symbol(needOf(agent)).text);
  return [...new Set(NEEDS.map((need) => symbol(need).text))]
    .filter((mark) => marks.includes(mark))
    .map((mark) => mark + marks.filter((each) => each === mark).length)
    .join(" ");
}
