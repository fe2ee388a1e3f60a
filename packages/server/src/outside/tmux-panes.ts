import { ApiError } from "@nagi/protocol";
import type { Clock } from "../support/clock.js";
import { findProgram } from "../support/paths.js";
import { type GuestHost, GuestPane } from "../terminals/guest/guest-pane.js";
import { GuestTmux } from "../terminals/guest/guest-tmux.js";
import type { TrackedAgent } from "../tracking/tracked-agent.js";
import type { Found } from "./examine.js";

/** The user's tmux servers in which agents were found. No other is ever contacted. */
export class TmuxPanes {
  readonly #servers = new Map<string, GuestTmux>();

  /** @param searchPath Where to look for tmux if it is not on an agent's own `PATH`. */
  constructor(
    private readonly clock: Clock,
    private readonly hasKeyboard: (found: Found) => Promise<boolean>,
    private readonly searchPath: string | undefined,
  ) {}

  /** The agent's pane, if it is in tmux and there is a program to reach that with. */
  open(found: Found, agent: TrackedAgent): GuestPane | undefined {
    const { tmux: address, device } = found;
    if (!address) return undefined;
    const key = `${address.serverPid} ${address.socket}`;
    let server = this.#servers.get(key);
    if (!server) {
      const searchPath = [address.searchPath, this.searchPath].filter(Boolean).join(":");
      const program = findProgram("tmux", "/", searchPath);
      if (!program) return undefined;
      server = new GuestTmux([program, "-S", address.socket], address.serverPid, this.clock);
      this.#servers.set(key, server);
    }
    return new GuestPane(server, address, device, this.#hostOf(found, agent));
  }

  close(pane: GuestPane): void {
    pane.close();
    for (const [key, server] of this.#servers) if (server.isEmpty) this.#servers.delete(key);
  }

  #hostOf(found: Found, agent: TrackedAgent): GuestHost {
    function viewed(viewed: boolean): void {
      if (agent.watched && viewed !== agent.state.viewed)
        agent.dispatch({ type: "viewed", viewed });
    }
    return {
      output: () => agent.output(),
      viewed,
      unreadable(): void {
        viewed(false);
        if (agent.state.screen)
          agent.dispatch({ type: "screen", state: "unknown", visible: false });
        agent.output();
      },
      isUnread: () => agent.state.unread,
      checkKeyboard: async (): Promise<void> => {
        if (agent.watched && (await this.hasKeyboard(found))) return;
        const refusal = `the agent ${found.id} has left or is suspended, so nothing was typed`;
        throw new ApiError("agent_not_running", refusal);
      },
    };
  }
}
