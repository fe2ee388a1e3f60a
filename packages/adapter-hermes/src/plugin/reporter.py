"""Sends reports to the pane's Nagi server, in order, from a background thread."""

import atexit
import json
import os
import socket
import threading
import time

AGENT = "hermes"
SOURCE = "nagi:hermes"
SESSION_METHOD = "pane.report_agent_session"
REPLY_TIMEOUT = 2.0
FLUSH_TIMEOUT = 0.75
FIRST_RETRY = 0.1
LONGEST_RETRY = 2.0
MAX_QUEUED = 128
MAX_ANCESTORS = 32


def find_address(env):
    """A function that gives the socket's path, and the id to report under. None for nowhere.

    Outside a pane there is an address only if the user has Nagi watch such agents.
    """
    socket_path, pane_id = env.get("NAGI_SOCKET_PATH"), env.get("NAGI_PANE_ID")
    if env.get("NAGI_ENV") == "1" and socket_path and pane_id:
        return (lambda: socket_path), pane_id
    home, state = env.get("HOME", ""), env.get("XDG_STATE_HOME", "")
    if env.get("NAGI_ENV") or pane_id or not os.path.isabs(home):
        return None
    if not os.path.isabs(state):
        state = os.path.join(home, ".local/state")
    folder = os.path.join(state, "nagi/outside")

    def watcher_socket():
        with open(os.path.join(folder, ".watcher"), "rb") as watcher:
            return watcher.read().partition(b"\n")[2].rstrip(b"\n")

    return (watcher_socket, f"pid:{os.getpid()}") if os.path.isdir(folder) else None


def read_ancestors():
    """This process and its parents, nearest first. Without /proc, only two bare pids."""
    ancestors = []
    pid = os.getpid()
    while pid > 0 and len(ancestors) < MAX_ANCESTORS:
        try:
            with open(f"/proc/{pid}/stat", encoding="utf-8", errors="replace") as stat:
                # "pid (name) state ppid pgid ...", where the name may itself hold brackets.
                name, _, rest = stat.read().partition("(")[2].rpartition(")")
            parent, group = map(int, rest.split()[1:3])
        except (OSError, ValueError):
            break
        ancestors.append({"pid": pid, "pgid": group, "name": name})
        pid = parent
    return ancestors or [{"pid": os.getpid()}, {"pid": os.getppid()}]


def still_relevant(queue):
    """What is worth saying after a delay: the newest session and the last report.

    The latest "working" stays as well, so that a turn that ran meanwhile shows as done.
    """
    session = working = None
    for request in queue:
        if request["method"] == SESSION_METHOD:
            session, working = request, None
        elif request["params"]["state"] == "working":
            working = request
    return [request for request in queue if request in (session, working, queue[-1])]


class Reporter:
    """Never blocks its caller. While the server is away, the newest reports are retried."""

    def __init__(self, socket_path, pane_id):
        self._socket_path = socket_path
        self._pane_id = pane_id
        self._ancestors = None
        self._session = {}
        self._state = None
        self._seq = 0
        self._queue = []
        self._server_away = False
        self._changed = threading.Condition()
        self._sender = None

    def session(self, session_id, start):
        self._session = {"agent_session_id": session_id}
        self._state = None
        self._add(SESSION_METHOD, session_start_source=start)

    def state(self, state):
        if state != self._state:
            self._state = state
            self._add("pane.report_agent", state=state)

    def _add(self, method, **fields):
        with self._changed:
            if self._sender is None:
                self._ancestors = read_ancestors()
                self._sender = threading.Thread(target=self._send_forever, name="nagi", daemon=True)
                self._sender.start()
                atexit.register(self._flush)
            self._seq = max(self._seq + 1, time.time_ns())
            params = {
                "pane_id": self._pane_id,
                "source": SOURCE,
                "agent": AGENT,
                "seq": self._seq,
                "ancestors": self._ancestors,
                **self._session,
                **fields,
            }
            self._queue.append({"id": f"{SOURCE}:{self._seq}", "method": method, "params": params})
            if len(self._queue) > MAX_QUEUED:
                self._queue = still_relevant(self._queue)
            self._changed.notify_all()

    def _flush(self):
        with self._changed:
            self._changed.wait_for(lambda: self._server_away or not self._queue, FLUSH_TIMEOUT)

    def _send_forever(self):
        retry = FIRST_RETRY
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue)
                request = self._queue[0]
            answered = self._deliver(request)
            with self._changed:
                self._server_away = not answered
                self._changed.notify_all()
                if answered:
                    self._queue = [queued for queued in self._queue if queued is not request]
                    retry = FIRST_RETRY
                else:
                    self._queue = still_relevant(self._queue)
                    self._changed.wait(retry)
                    retry = min(retry * 2, LONGEST_RETRY)

    def _deliver(self, request):
        """Whether the server answered. A refusal is an answer: repeating would not help."""
        try:
            # A connection per request, because some servers close after the first reply.
            with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as connection:
                connection.settimeout(REPLY_TIMEOUT)
                connection.connect(self._socket_path())
                connection.sendall(json.dumps(request).encode() + b"\n")
                return bool(connection.recv(4096))
        except OSError:
            return False
