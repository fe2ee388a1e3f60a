import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Sandbox } from "../sandbox.js";
import { UserTerminal } from "../user-terminal.js";
import type { Nagi } from "./nagi.js";
import { until } from "./until.js";

export type OutsidePlace = "tmux" | "terminal";

/** How a person sees and works an agent's terminal. */
export interface Seat {
  /** Whether Nagi has the screen too. */
  readonly shared: boolean;
  screen(): Promise<string>;
  type(text: string): Promise<unknown>;
  press(key: string): Promise<unknown>;
  /** Looks at the agent with this id, and away again. */
  glance(id: string): Promise<unknown>;
}

const KEYS: Record<string, string> = {
  enter: "\r",
  esc: "\x1b",
  down: "\x1b[B",
  "shift+tab": "\x1b[Z",
  "ctrl+c": "\x03",
  "ctrl+u": "\x15",
};
const FOCUS = { in: "\x1b[I", out: "\x1b[O" };
/** With focus events, a pane is viewed only while the terminal's window has the focus. */
const TMUX_CONF = "set -g status off\nset -g focus-events on\nset -s escape-time 0\n";

export function paneSeat(nagi: Nagi, pane_id: string): Seat {
  return {
    shared: true,
    screen: () => nagi.screenOf(pane_id),
    type: (text) => nagi.run("pane", "send-text", pane_id, text),
    press: (key) => nagi.client.request("pane.send_keys", { pane_id, keys: [key] }),
    glance: (id) => nagi.glanceAt(id),
  };
}

/** A shell on a pty that Nagi knows nothing of: in the user's own tmux, or bare. */
export async function outsideSeat(
  nagi: Nagi,
  sandbox: Sandbox,
  place: OutsidePlace,
): Promise<Seat> {
  const { root, env, projects } = sandbox;
  const shared = place === "tmux";
  const conf = join(root, "tmux.conf");
  await writeFile(conf, TMUX_CONF);
  const command = shared ? ["tmux", "-S", join(root, "user.sock"), "-f", conf] : ["bash"];
  const user = new UserTerminal(command, 120, 40, { cwd: projects[0], env });
  await until("the user's shell", () => user.text.includes("e2e$"));
  if (shared) user.pty.write(FOCUS.out);

  async function glance(target: string): Promise<unknown> {
    if (!shared) return nagi.client.request("agent.mark", { target, unread: false });
    user.pty.write(FOCUS.in);
    await until("Nagi to see the user look", async () => {
      const { agent } = await nagi.client.request("agent.get", { target });
      return !agent.unread;
    });
    return user.pty.write(FOCUS.out);
  }

  return {
    shared,
    screen: async () => user.text,
    type: async (text) => user.pty.write(text),
    async press(key): Promise<void> {
      assert(key in KEYS || key.length === 1, `No bytes are known for the key ${key}`);
      user.pty.write(KEYS[key] ?? key);
    },
    glance,
  };
}
