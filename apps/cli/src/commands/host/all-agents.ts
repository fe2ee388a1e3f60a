import type { Command } from "commander";
import { complain } from "../../output/failure.js";
import { printResult, request, startServerFor } from "../request.js";

/** `agent list --all-hosts`. A host that cannot be reached is named on stderr, and fails nothing. */
export async function listAllAgents(command: Command): Promise<void> {
  await startServerFor(command);
  const { hosts } = await request(command, "host.list", { wait: true });
  const local = await request(command, "agent.list", {});
  const agents = [local, ...hosts].flatMap((each) => each.agents);
  await printResult(command, { ...local, agents });
  for (const { name, state, problem } of hosts) {
    if (state !== "connected") complain(problem ?? `${name} has yet to answer.`);
  }
}
