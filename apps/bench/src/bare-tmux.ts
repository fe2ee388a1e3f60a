import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Home } from "./home.js";
import type { AgentId, StandIn, StandIns } from "./stand-in.js";

/** A tmux that is not Nagi's, with its default settings and no client. */
export class BareTmux {
  #windows = 0;

  constructor(
    private readonly home: Home,
    private readonly standIns: StandIns,
  ) {}

  get pid(): number {
    return Number(this.#run("display", "-p", "#{pid}"));
  }

  /** Runs a command in a new window of 120x40. */
  open(...command: string[]): void {
    const first = this.#windows++ === 0;
    this.#run(
      ...(first ? ["new-session", "-x", "120", "-y", "40"] : ["new-window"]),
      "-d",
      ...command,
    );
    if (first) this.home.onClose(() => this.#run("kill-server"));
  }

  startAgent(agent: AgentId): Promise<StandIn> {
    const id = `bare-${this.#windows}`;
    this.open("env", `BENCH_ID=${id}`, agent);
    return this.standIns.arrival(id);
  }

  #run(...args: string[]): string {
    const { env, path } = this.home;
    const server = ["-u", "-S", join(path, "tmux.sock"), "-f", "/dev/null"];
    return execFileSync("tmux", [...server, ...args], { env, cwd: path, encoding: "utf8" });
  }
}
