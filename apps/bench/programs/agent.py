"""A stand-in for an agent, which does what the benchmark tells it over a socket.

It is Python because posix_spawn adds almost nothing to the time of a hook. Node's fork adds as
much as the hook takes, which would hide any difference from the baseline.
"""

import itertools
import json
import os
import select
import socket
import sys
import time

if "--version" in sys.argv:
    print("99.0.0")
    sys.exit()

frames = None
interval = None
drawn_at = 0


def now():
    """Milliseconds on the clock of Node's process.hrtime."""
    return time.monotonic_ns() / 1e6


def show(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def hook(command, payload, without):
    env = {name: value for name, value in os.environb.items() if name.decode() not in without}
    data = json.dumps(payload).encode()
    source, sink = os.pipe()
    stdin = [(os.POSIX_SPAWN_DUP2, source, 0)]
    start = now()
    pid = os.posix_spawn("/bin/sh", ["sh", "-c", command], env, file_actions=stdin)
    os.write(sink, data)
    os.close(sink)
    _, status = os.waitpid(pid, 0)
    end = now()
    unread = os.read(source, 1)
    os.close(source)
    return {"start": start, "end": end, "ok": status == 0 and not unread}


def draw(text, every=None, spinner=None):
    global frames, interval, drawn_at
    screen = b"\x1b[H\x1b[2J" + text.encode()
    frames = itertools.cycle([each.encode() for each in spinner] if spinner else [screen])
    interval, drawn_at = every, now()
    show(screen)
    return drawn_at


def until_next_frame():
    """Seconds. A late frame does not delay the next, so stand-ins keep their rate and phase."""
    return interval and (interval - (now() - drawn_at) % interval) / 1000


def flood(ms):
    lines = b"".join(b"\x1b[32mok\x1b[0m %d %s\n" % (n, b"build output " * 6) for n in range(700))
    end, written = now() + ms, 0
    while now() < end:
        show(lines)
        written += len(lines)
    return written


def status(value):
    folder = os.path.expanduser("~/.claude/sessions")
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/{os.getpid()}.json", "w") as file:
        json.dump({"status": value}, file)


def prompt():
    return sys.stdin.readline().strip()


def pids():
    """The pane's first process, and the process that started it."""
    with open(f"/proc/{os.getsid(0)}/stat") as stat:
        return {"pane": os.getsid(0), "host": int(stat.read().rpartition(")")[2].split()[1])}


control = socket.socket(socket.AF_UNIX)
control.connect(os.environ["BENCH_CONTROL"])
orders = control.makefile()
control.sendall((os.environ.get("BENCH_ID") or os.environ["NAGI_PANE_ID"]).encode() + b"\n")
while True:
    while not select.select([control], [], [], until_next_frame())[0]:
        show(next(frames))
    line = orders.readline()
    if not line:
        break
    name, arguments = json.loads(line)
    actions = {each.__name__: each for each in (hook, draw, flood, status, prompt, pids)}
    answer = actions[name](**arguments)
    control.sendall(json.dumps(answer).encode() + b"\n")
