import type { NagiPaths } from "@nagi/protocol/client";
import type { KeyBinding } from "@nagi/server";

/** An upgrade may remove the Node or the Nagi that the server was started with. */
const RUN_NAGI = `
if [ -f "$1" ]; then
  [ ! -x "$0" ] || exec "$0" "$@"
  ! command -v node >/dev/null || exec node "$@"
fi
shift
! command -v nagi >/dev/null || exec nagi "$@"
echo "Nagi or Node has moved since the server started. Run: nagi server restart"
exit 1`;

/** The keys of the tmux engine that call this CLI back. */
export function keyBindings({ socketPath }: NagiPaths): KeyBinding[] {
  const nagi = ["/bin/sh", "-c", RUN_NAGI, process.execPath, process.argv[1] as string];
  const env = { NAGI_SOCKET_PATH: socketPath };
  return [
    { key: "a", hint: "dashboard", popup: true, env, argv: [...nagi, "dashboard", "--popup"] },
    { key: "s", hint: "settings", popup: true, env, argv: [...nagi, "settings", "--popup"] },
    { key: "n", hint: "next", env, argv: [...nagi, "agent", "next", "--quiet"] },
  ];
}
