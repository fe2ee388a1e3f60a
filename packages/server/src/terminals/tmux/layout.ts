import type { ControlClient } from "./control-client.js";
import type { TmuxPane } from "./roster.js";

/** tmux's description of the cells, then Nagi's ids in the order in which panes fill them. */
export async function saveLayout(
  client: ControlClient,
  panes: TmuxPane[],
): Promise<string | undefined> {
  const window = panes[0]?.window;
  if (!window) return undefined;
  const [[cells] = [], order = []] = await client.runAll([
    ["display", "-p", "-t", window, "#{window_layout}"],
    ["list-panes", "-t", window, "-F", "#{pane_id}"],
  ]);
  const paneIds = new Map(panes.map(({ id, info }) => [id, info.paneId]));
  return [cells, ...order.map((id) => paneIds.get(id) ?? "-")].join(" ");
}

export async function applyLayout(
  client: ControlClient,
  panes: TmuxPane[],
  layout: string,
): Promise<void> {
  const window = panes[0]?.window;
  if (!window) return;
  const [cells = "", ...paneIds] = layout.split(" ");
  const wanted = paneIds.flatMap(
    (paneId) => panes.find(({ info }) => info.paneId === paneId)?.id ?? [],
  );
  const order = await client.run(["list-panes", "-t", window, "-F", "#{pane_id}"]);
  const fits = paneIds.length === order.length && order.every((id) => wanted.includes(id));
  // tmux would take anything without a checksum for the name of a layout.
  if (!fits || !/^[\da-f]{4},/.test(cells)) return;

  await client.attempt(["select-layout", "-t", window, cells]);
  for (const [at, id] of wanted.entries()) {
    const occupant = order[at] ?? id;
    if (occupant === id) continue;
    order[order.indexOf(id)] = occupant;
    order[at] = id;
    await client.attempt(["swap-pane", "-d", "-s", id, "-t", occupant]);
  }
}
