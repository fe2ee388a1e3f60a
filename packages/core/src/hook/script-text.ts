import { quote } from "shell-quote";
import type { EventTable } from "../schemas/events.js";
import { DROP_FORMAT, MAX_DROP_FILES } from "./drop-file.js";
import { EVENT_VARIABLE, tableVariables, tracesEveryEvent } from "./event-table.js";
import { OUTSIDE_FOLDER, OUTSIDE_PREFIX, WATCHER_FILE } from "./outside.js";
import socketHook from "./socket-hook.ts?bundle";

/** The argument that makes the script record its parent processes. */
export const TRACE_ARGUMENT = "session";
/** Stands before the event's name, which is the last argument. */
export const EVENT_ARGUMENT = "--event";

/**
 * The hook script of one agent. Its common path starts one process, `cat`: a second would cost
 * more than everything else in it, and loading a locale would add a tenth. A shell reads a script
 * as it goes, so the Node program at the end costs that path nothing.
 */
export function scriptText(agent: string, table: EventTable): string {
  const variables = tableVariables(table);
  const format = [`${DROP_FORMAT} ${agent}`, ...variables.map((name) => `${name}=%s`)].join("\\n");
  const values = variables.map((name) => ` "\${${name}-}"`).join("");
  const condition = tracesEveryEvent(table) ? "" : `[ "\${1-}" != ${TRACE_ARGUMENT} ] || `;
  const event = table.eventFromRegistration
    ? `\n# The last argument names the event.\nexport ${EVENT_VARIABLE}=\nfor ${EVENT_VARIABLE}; do :; done\n`
    : "";
  return `#!/bin/sh
# Passes the agent's event to Nagi. Prints nothing and always exits 0.
exec >/dev/null 2>&1
${event}
ignore() {
  LC_ALL=C cat
  exit 0
}

# Outside a pane, only a running server that watches such agents is told.
outside=
if [ -z "\${NAGI_ENV-}\${NAGI_PANE_ID-}" ]; then
  case \${XDG_STATE_HOME-} in /*) outside=$XDG_STATE_HOME ;; *) outside=\${HOME-}/.local/state ;; esac
  outside=$outside/nagi/${OUTSIDE_FOLDER}
  watcher=$outside/${WATCHER_FILE}
  [ -r "$watcher" ] && read -r pid descriptor <"$watcher" || ignore
  [ "/proc/$pid/fd/$descriptor" -ef "$watcher" ] || { [ ! -d /proc/self ] && kill -0 "$pid"; } || ignore
elif [ "\${NAGI_ENV-}" != 1 ] || [ -z "\${NAGI_SOCKET_PATH-}" ] || [ -z "\${NAGI_PANE_ID-}" ]; then
  ignore
fi

# The processes above this one show whether the pane's own agent is speaking, or one it started.
parents() {
  # Outside a pane the way up is long, and the server looks up the rest.
  [ -z "$outside" ] || { printf '%s\\n%s 0 0 %s' "$pid" "$pid" "$name"; return; }
  echo "$PPID"
  [ -r /proc/self/stat ] || { ps -A -o pid= -o ppid= -o pgid= -o ucomm=; return; }
  set -- - "$PPID"
  while [ "$2" -gt 1 ] && read -r stat <"/proc/$2/stat"; do
    printf '%s\\n' "$stat"
    [ "$2" != "\${NAGI_PANE_PID-}" ] || return
    # A name may hold ") ". Cutting at the last one directly takes longer than all the rest.
    until case $stat in *") "*) false ;; esac; do stat=\${stat#*) }; done
    set -- $stat
  done
}

has_room() {
  set -- "$NAGI_DROP_DIR"/*
  [ $# -lt ${MAX_DROP_FILES} ]
}

# Finds the nearest process above this one that is no shell.
find_sender() {
  pid=$PPID
  while [ "$pid" -gt 1 ]; do
    if [ -d /proc/self ]; then
      read -r name <"/proc/$pid/comm" || return
    else
      set -- - - - $(ps -o ppid= -o ucomm= -p "$pid")
      name=\${5-}
    fi
    case $name in sh | bash | dash | ash | zsh | ksh | fish) ;; *) return 0 ;; esac
    [ ! -d /proc/self ] || { read -r stat <"/proc/$pid/stat" && set -- $stat; } || return
    pid=$4
  done
  return 1
}

drop() {
  has_room || return
  umask 077
  {
    printf '${format}\\000'${values}
    ${condition}parents
    printf '\\000'
    LC_ALL=C cat
    printf '\\000end\\000'
  } >>"$NAGI_DROP_DIR/$NAGI_PANE_ID.$$" && exit 0
}

if [ -n "$outside" ]; then
  find_sender && NAGI_DROP_DIR=$outside NAGI_PANE_ID=${OUTSIDE_PREFIX}$pid && drop "$@"
  ignore
fi

# Nagi's own server collects events from a folder beside its socket.
[ "\${NAGI_DROP_DIR-}" != "$NAGI_SOCKET_PATH.drop" ] || drop "$@"

# Any other host gets standard reports on its socket.
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
[ -x "\${NAGI_NODE-}" ] || NAGI_NODE=node
"$NAGI_NODE" --input-type=module -e ${quote([`\n${socketHook}`, agent, JSON.stringify(table)])} || cat
exit 0
`;
}
