"""Tells Nagi which Hermes session is open, and whether it is idle, working or blocked."""

import os
import sys
import threading

from .reporter import Reporter, find_address

ROOT_PLATFORMS = ("cli", "tui")
# These serve many terminals, and keep the variables of whichever pane started them.
SHARED_COMMANDS = ("gateway", "serve", "dashboard", "acp", "webapp")
# The word after one of these is its value, as in `hermes -c gateway`, and so is no command.
VALUE_FLAGS = (
    "-c --continue -m --model -p --profile --provider -q --query -r --resume --reasoning"
    " -s --skills -t --toolsets"
).split()
# Set by the Hermes that reports for a pane, so that one started by its tools keeps quiet.
OWNER_VARIABLE = "NAGI_HERMES_OWNER"


class Pane:
    """Turns hook calls into reports. Each public method is a hook, and gets its keywords."""

    def __init__(self, reporter, owner):
        self._reporter = reporter
        self._owner = owner
        self._session = None
        self._in_turn = False
        self._prompts = []
        # A background review shares the session's id and platform, and only its first hook is
        # sure to name a parent. Its later ones are known by their turn. Where a hook names no
        # turn, the thread tells, but only in releases that run all of a turn's hooks on one.
        self._helper_turns = []
        self._helper_threads = []

    def _is_root(self, event):
        if event.get("platform") not in ROOT_PLATFORMS or event.get("parent_session_id"):
            return False
        if event.get("turn_id"):
            return event["turn_id"] not in self._helper_turns
        return threading.current_thread() not in self._helper_threads

    def _follow(self, event, start):
        session = event.get("session_id")
        if session and isinstance(session, str) and session != self._session:
            self._session = session
            os.environ[OWNER_VARIABLE] = self._owner
            self._reporter.session(session, start)

    def _report(self):
        if self._prompts:
            self._reporter.state("blocked")
        else:
            self._reporter.state("working" if self._in_turn else "idle")

    def _set_turn(self, in_turn):
        self._in_turn = in_turn
        self._prompts.clear()
        self._report()

    def _ask(self, prompt):
        # A subagent's prompt counts too, but not one in a process with no session on screen.
        if self._session:
            self._prompts.append(prompt)
            self._report()

    def _answer(self, prompt):
        if prompt in self._prompts:
            self._prompts.remove(prompt)
            self._report()

    def on_session_start(self, event):
        # Fires inside the first turn, so it says nothing about the state.
        if self._is_root(event):
            self._follow(event, "startup")

    def on_session_reset(self, event):
        if self._is_root(event):
            self._follow(event, "new")
            self._set_turn(False)

    def pre_llm_call(self, event):
        thread = threading.current_thread()
        self._helper_threads = [t for t in self._helper_threads if t.is_alive() and t is not thread]
        if event.get("parent_session_id"):
            self._helper_turns = [*self._helper_turns[-63:], event.get("turn_id")]
            self._helper_threads.append(thread)
        elif self._is_root(event):
            # No hook marks a resume, so this is where a resumed session is first seen.
            self._follow(event, "resume")
            self._set_turn(True)

    def pre_api_request(self, event):
        # Compression can give the session a new id in the middle of a turn.
        if self._in_turn and self._is_root(event):
            self._follow(event, "compact")
            self._report()

    def on_session_end(self, event):
        # Despite its name, this ends every turn.
        if self._is_root(event):
            self._follow(event, "compact")
            self._set_turn(False)

    def on_session_finalize(self, event):
        if self._session and event.get("session_id") == self._session and self._is_root(event):
            self._set_turn(False)

    def agent_loop_stopped(self, event):
        # An interrupt in `--tui`, which no other hook need follow.
        if self._in_turn and self._is_root(event):
            self._set_turn(False)

    # Tools never open a turn: one that finishes after an interrupt would leave it open for good.
    def pre_tool_call(self, event):
        if event.get("tool_name") == "clarify":
            self._ask(("clarify", event.get("session_id")))

    def post_tool_call(self, event):
        if event.get("tool_name") == "clarify":
            self._answer(("clarify", event.get("session_id")))

    def pre_approval_request(self, event):
        # A "smart" approval is decided by a model.
        if event.get("surface") != "smart":
            self._ask(("approval", event.get("session_key")))

    def post_approval_response(self, event):
        if event.get("surface") != "smart":
            self._answer(("approval", event.get("session_key")))

    def on_human_input_request(self, event):
        self._ask(("input", event.get("request_id")))

    def on_human_input_resolved(self, event):
        self._answer(("input", event.get("request_id")))


def _callback(handler, lock):
    # Returns None, because Hermes adds what `pre_llm_call` returns to the prompt.
    def callback(**event):
        try:
            with lock:
                handler(event)
        except Exception:
            pass  # Hermes would log it, in the middle of the user's turn.

    return callback


def _command(argv):
    """The first word that is neither a flag nor a flag's value."""
    # Under `python -c`, argv[0] is "-c".
    for before, word in zip(["", *argv[1:]], argv[1:]):
        if not word.startswith("-") and before not in VALUE_FLAGS:
            return word
    return None


def register(ctx):
    address = find_address(os.environ)
    if not address:
        return
    owner = str(os.getpid())
    nested = os.environ.get(OWNER_VARIABLE, owner) != owner
    if nested or _command(sys.argv) in SHARED_COMMANDS:
        return

    pane = Pane(Reporter(*address), owner)
    # Reentrant, in case a hook fires from a signal handler while another is running.
    lock = threading.RLock()
    for hook in vars(Pane):
        if not hook.startswith("_"):
            ctx.register_hook(hook, _callback(getattr(pane, hook), lock))
