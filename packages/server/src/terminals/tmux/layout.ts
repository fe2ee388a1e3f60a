import type { ControlClient } from "./control-client.js";

/** The panes of one window: tmux's id for each of Nagi's. */
type PaneIds = ReadonlyMap<string, string>;

/** tmux's description of the cells, then Nagi's ids in the order in which panes fill them. */
export async function saveLayout(
  client: ControlClient,
  window: string,
  ids: PaneIds,
): Promise<string> {
  const [[cells] = [], order = []] = await client.runAll([
    ["display", "-p", "-t", window, "#{window_layout}"],
    ["list-panes", "-t", window, "-F", "#{pane_id}"],
  ]);
  const paneIds = new Map([...ids].map(([paneId, id]) => [id, paneId]));
  return [cells, ...order.map((id) => paneIds.get(id) ?? "-")].join(" ");
}

export async function applyLayout(
  client: ControlClient,
  window: string,
  ids: PaneIds,
  layout: string,
): Promise<void> {
  const [cells = "", ...paneIds] = layout.split(" ");
  const wanted = paneIds.flatMap((paneId) => ids.get(paneId) ?? []);
  const order = await client.run(["list-panes", "-t", window, "-F", "#{pane_id}"]);
  const fits = paneIds.length === order.length && order.every((id) => wanted.includes(id));
  // tmux would take anything without a checksum for the name of a layout.
  if (!fits || !/^[\da-f]{4},/.test(cells)) return;

  await client.attempt(["select-layout", "-t", window, cells]);
  for (const [place, id] of wanted.entries()) {
    const occupant = order[place] ?? id;
    if (occupant === id) continue;
    order[order.indexOf(id)] = occupant;
    order[place] = id;
    await client.attempt(["swap-pane", "-d", "-s", id, "-t", occupant]);
  }
}
