import type { Authority, Detection, IntegrationAdapter, IntegrationStatus } from "@nagi/core";

/** One agent's row in `nagi integration status --json`. */
export interface Overview extends IntegrationStatus, Detection {
  id: string;
  name: string;
  authority: Authority;
  /** The command that would make it current, where one is called for. */
  next?: string;
}

function nextCommand(id: string, status: IntegrationStatus, agent: Detection): string | undefined {
  if (status.state === "current") {
    return status.warnings.length > 0 ? `nagi integration doctor ${id}` : undefined;
  }
  if (status.state === "not-installed" && !agent.found) return undefined;
  return `nagi integration install ${id}${agent.configDirExists ? "" : " --create-dir"}`;
}

export async function readOverview(adapter: IntegrationAdapter): Promise<Overview> {
  const { id, displayName: name, authority } = adapter;
  const [status, detection] = await Promise.all([adapter.status(), adapter.detect()]);
  return { id, name, authority, ...status, ...detection, next: nextCommand(id, status, detection) };
}
