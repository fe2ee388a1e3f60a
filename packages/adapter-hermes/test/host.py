"""Plays Hermes: loads the plugin in argv[1], and fires the hook on each line of stdin.

After each it writes the reporter's last seq to descriptor 3, which tells what to wait for.
"""

import importlib.util
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

# The reporter reads the clock once per report, so counting the readings gives its seq.
seq = 0


def tick():
    global seq
    seq += 1
    return seq


time.time_ns = tick

# The plugin takes the remaining arguments for Hermes's own.
path = sys.argv.pop(1)
spec = importlib.util.spec_from_file_location("hermes_plugins.nagi_agent_state", path)
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)
hooks = {}
plugin.register(SimpleNamespace(register_hook=hooks.__setitem__))
threads = defaultdict(lambda: ThreadPoolExecutor(1))

for line in sys.stdin:
    call = json.loads(line)
    if call["hook"] == "(nested)":
        nested = [sys.executable, sys.argv[0], path]
        subprocess.run(nested, input=json.dumps(call["call"]), text=True, check=True)
    elif call["hook"] in hooks:
        result = threads[call.get("thread")].submit(hooks[call["hook"]], **call["keywords"]).result()
        assert result is None, "Hermes would act on what a hook returns"
    if not call.get("unobserved"):
        os.write(3, f"{seq}\n".encode())
