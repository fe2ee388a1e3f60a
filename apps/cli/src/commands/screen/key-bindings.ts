import type { NagiPaths } from "@nagi/protocol/client";
import type { KeyBinding } from "@nagi/server";

/** The keys of the tmux engine that call this CLI back. */
export function keyBindings({ socketPath }: NagiPaths): KeyBinding[] {
  const nagi = [process.execPath, process.argv[1] as string];
  const env = { NAGI_SOCKET_PATH: socketPath };
  return [
    { key: "a", hint: "dashboard", popup: true, env, argv: [...nagi, "dashboard", "--popup"] },
    { key: "s", hint: "settings", popup: true, env, argv: [...nagi, "settings", "--popup"] },
    { key: "n", hint: "next", env, argv: [...nagi, "agent", "next", "--quiet"] },
  ];
}
