import type { Finding } from "@nagi/core";
import type { AgentInfo, NagiClient } from "@nagi/protocol/client";
import { readConfig } from "@nagi/server/config";

const check = "outside";
const TURN_ON =
  "Switch it on in `nagi settings`, or set `outside = true` under `[watch]` in config.toml.";

/**
 * Says of each agent outside Nagi's panes why it has no row, or what its row cannot see.
 * @param listed The server's agents, unless it gave no answer.
 */
export async function checkOutside(
  client: NagiClient,
  listed: readonly AgentInfo[] | undefined,
  configFile: string,
  only: readonly string[] | undefined,
): Promise<Finding[]> {
  // Other checks say why the settings cannot be read, or the server does not answer.
  const [loaded, explained] = await Promise.all([
    readConfig(configFile).catch(() => undefined),
    client.request("watch.explain", {}).catch(() => undefined),
  ]);
  const on = loaded?.config.watch.outside;
  if (on && !listed) {
    const message = "Agents outside Nagi's panes are watched only while the server runs.";
    return [{ check, level: "warning", message, fix: "Run `nagi server start`." }];
  }
  return (explained?.processes ?? []).flatMap(({ pid, agent = "", pane_id, reason }): Finding[] => {
    if (only && !only.includes(agent)) return [];
    if (reason) {
      const message = `${agent} with pid ${pid} is not watched: ${reason}.`;
      return [{ check, level: "note", message, fix: on ? undefined : TURN_ON }];
    }
    const limit = listed?.find((each) => each.pane_id === pane_id)?.blind_spot;
    const message = `${agent} with pid ${pid} is ${pane_id}. ${limit ?? ""}`.trimEnd();
    return [{ check, level: limit ? "note" : "ok", message }];
  });
}
