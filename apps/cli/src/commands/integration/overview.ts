import type { Authority, Detection, IntegrationStatus } from "@nagi/core";
import { type Account, commandFor } from "./accounts.js";

/** One account's row in `nagi integration status --json`. */
export interface Overview extends IntegrationStatus, Detection {
  id: string;
  name: string;
  authority: Authority;
  profile?: string;
  /** The command that would make it current, where one is called for. */
  next?: string;
}

function nextCommand(
  account: Account,
  status: IntegrationStatus,
  agent: Detection,
): string | undefined {
  if (status.state === "current") {
    return status.warnings.length > 0 ? commandFor(account, "doctor") : undefined;
  }
  if (status.state === "not-installed" && !agent.found) return undefined;
  return `${commandFor(account, "install")}${agent.configDirExists ? "" : " --create-dir"}`;
}

export async function readOverview(account: Account): Promise<Overview> {
  const { adapter, env, profile } = account;
  const { id, displayName: name, authority } = adapter;
  const [status, detection] = await Promise.all([adapter.status({ env }), adapter.detect({ env })]);
  const next = nextCommand(account, status, detection);
  return { id, name, authority, profile, ...status, ...detection, next };
}
