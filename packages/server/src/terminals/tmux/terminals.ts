import type { ControlClient } from "./control-client.js";
import type { Snapshot, TerminalRow } from "./snapshot.js";
import { PANES_SESSION } from "./syntax.js";
import { coverOf, isCover, isView, viewCommands, viewName, viewOf } from "./views.js";

/** The users' terminals: which of them has moved, and which one a request is meant for. */
export class Terminals {
  /** By client, as last seen. The one that moved last comes last. */
  private readonly known = new Map<string, TerminalRow>();

  constructor(private readonly client: ControlClient) {}

  /** Takes note of the terminals, and returns the one in which a user has come to a pane, if any. */
  follow({ terminals }: Snapshot): TerminalRow | undefined {
    const moved = terminals.filter(({ client, pane, viewing }) => {
      const before = this.known.get(client);
      return (before && before.pane !== pane) || (viewing && !before?.viewing);
    });
    const staying = new Set(terminals.filter((row) => !moved.includes(row)).map((r) => r.client));
    for (const client of this.known.keys()) if (!staying.has(client)) this.known.delete(client);
    for (const row of terminals) this.known.set(row.client, row);
    return this.lastUsed(moved);
  }

  /**
   * The terminal that a request came from: that of the `view`, which may have left since. Without
   * a view, the one used last, and first among those that show the caller's `pane`. A bare
   * one is never picked.
   */
  asking({ terminals }: Snapshot, view?: string, pane?: string): TerminalRow | undefined {
    if (view !== undefined) return terminals.find((row) => row.view === view);
    const free = terminals.filter(({ only }) => !only);
    return this.lastUsed(free.filter((row) => row.pane === pane)) ?? this.lastUsed(free);
  }

  /** Shows a pane that is current in its window. `follow` does not take that for the user's move. */
  async move(terminal: TerminalRow | undefined, window: string, pane: string): Promise<void> {
    for (const row of this.known.values()) {
      if (row.window === window || row.client === terminal?.client)
        Object.assign(row, { window, pane });
    }
    if (!terminal) return;
    const target = ["-t", `=${terminal.view}:${window}`];
    // Only switching gives the window this terminal's size, but it would also end a cover.
    await this.client.attempt(
      terminal.covered
        ? ["select-window", ...target]
        : ["switch-client", "-c", terminal.client, ...target],
    );
  }

  /** Gives a view to each terminal that an earlier release attached, and ends strays and leftovers. */
  async tidy({ terminals, strays, sessions }: Snapshot): Promise<void> {
    for (const { client } of strays) await this.client.attempt(["detach-client", "-t", client]);
    for (const { client, pid, view, window } of terminals) {
      if (view !== PANES_SESSION) continue;
      const own = viewName(pid);
      const enter = ["switch-client", "-c", client, "-t", `=${own}`];
      await this.client.runAll([...viewCommands(own, window), enter]).catch(() => {});
    }
    for (const [name, attached] of sessions) {
      const abandoned = isView(name) && !attached && !sessions.has(coverOf(name));
      const coversNothing = isCover(name) && !sessions.has(viewOf(name));
      if (abandoned || coversNothing) await this.client.attempt(["kill-session", "-t", `=${name}`]);
    }
  }

  /** tmux tells the time of the last key only to the second. */
  private lastUsed(rows: readonly TerminalRow[]): TerminalRow | undefined {
    const order = [...this.known.keys()];
    const rank = ({ client }: TerminalRow): number =>
      order.includes(client) ? order.indexOf(client) : order.length;
    return rows
      .toSorted(
        (a, b) => a.usedAt - b.usedAt || Number(a.viewing) - Number(b.viewing) || rank(a) - rank(b),
      )
      .at(-1);
  }
}
