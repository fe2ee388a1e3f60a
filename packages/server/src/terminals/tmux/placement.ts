import type { Split } from "../engine.js";
import { EngineError } from "../engine-error.js";
import { type ControlClient, TmuxRefusal } from "./control-client.js";
import { CONTROL_SESSION, type Command, PANES_SESSION, unexpanded } from "./syntax.js";
import { IDLE_PROGRAM } from "./tmux-server.js";

export interface Placed {
  id: string;
  window: string;
  pid: number;
}

/** A cell is about twice as tall as it is wide, and agents need width more than height. */
const SIDE_BY_SIDE_RATIO = 2.5;

/** Creates one pane. `launch` is the end of the command: variables and the program. */
export class Placement {
  constructor(
    private readonly client: ControlClient,
    private readonly cwd: string,
    private readonly launch: readonly string[],
  ) {}

  async newWindow(): Promise<Placed> {
    const placed = await this.create(["new-window", "-t", `=${CONTROL_SESSION}:`]);
    await showWindow(this.client, placed.window);
    return placed;
  }

  async split(target: string, { direction, ratio = 0.5 }: Split): Promise<Placed> {
    const share = Math.min(Math.max(Math.round((1 - ratio) * 100), 1), 99);
    const how = [direction === "right" ? "-h" : "-v", "-l", `${share}%`];
    return this.create(["split-window", "-t", target, ...how]);
  }

  /** Halves the largest pane, and evens the panes out first if none is large enough. */
  async addTo(window: string): Promise<Placed> {
    try {
      return await this.splitLargest(window);
    } catch (error) {
      if (!(error instanceof EngineError && error.code === "pane_split_failed")) throw error;
      await this.client.run(["select-layout", "-t", window, "tiled"]);
      return this.splitLargest(window);
    }
  }

  /**
   * Takes the place of a pane whose processes have been ended. Not by `respawn-pane`: tmux 3.3a
   * crashes after that if a control client had yet to read the old program's last output.
   */
  async replace(old: Pick<Placed, "id" | "window">): Promise<Placed> {
    const placed = await this.create(["new-window", "-t", `=${CONTROL_SESSION}:`]);
    try {
      await this.client.run(["swap-pane", "-d", "-Z", "-s", placed.id, "-t", old.id]);
    } catch (error) {
      await this.client.attempt(["kill-pane", "-t", placed.id]);
      throw error;
    }
    await this.client.attempt(["kill-pane", "-t", old.id]);
    return { ...placed, window: old.window };
  }

  private async splitLargest(window: string): Promise<Placed> {
    const format = "#{pane_id} #{pane_width} #{pane_height}";
    const lines = await this.client.run(["list-panes", "-t", window, "-F", format]);
    const { id, width, height } = lines
      .map((line) => line.split(" "))
      .map(([id = "", width, height]) => ({ id, width: Number(width), height: Number(height) }))
      .reduce((best, pane) => (pane.width * pane.height >= best.width * best.height ? pane : best));
    const side = width > height * SIDE_BY_SIDE_RATIO ? "-h" : "-v";
    return this.create(["split-window", "-t", id, side]);
  }

  private async create(command: Command): Promise<Placed> {
    const report = ["-P", "-F", "#{pane_id} #{window_id} #{pane_pid}"];
    try {
      const where = ["-d", "-c", unexpanded(this.cwd)];
      const [line = ""] = await this.client.run([...command, ...report, ...where, ...this.launch]);
      const [id = "", window = "", pid] = line.split(" ");
      return { id, window, pid: Number(pid) };
    } catch (error) {
      if (!(error instanceof TmuxRefusal && /no space/.test(error.message))) throw error;
      throw new EngineError(
        "pane_split_failed",
        "no room for another pane there. Split a larger pane, or use a new workspace",
      );
    }
  }
}

/** Puts a window into the tmux session that users see. */
export async function showWindow(client: ControlClient, window: string): Promise<void> {
  const link = ["link-window", "-d", "-s", window, "-t", `=${PANES_SESSION}:`];
  try {
    await client.run(link);
  } catch (error) {
    if (!(error instanceof TmuxRefusal)) throw error;
    // A tmux session cannot be made without a window, so the real one replaces a stand-in.
    await client.runAll([
      ["new-session", "-d", "-s", PANES_SESSION, "-c", "/", ...IDLE_PROGRAM],
      ["link-window", "-k", "-s", window, "-t", `=${PANES_SESSION}:1`],
    ]);
  }
}
