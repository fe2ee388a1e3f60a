import { sandbox } from "./harness.js";

const WORK = '[profiles.work]\nagent = "claude"\nenv = { CLAUDE_CONFIG_DIR = "~/.claude-work" }\n';

/** A sandbox with a profile, and a stand-in that prints the account it was started in. */
export function withClaude(config = WORK) {
  const box = sandbox({ config });
  box.program(
    "claude",
    '[ "$1" != --version ] || exec echo 2.1.358\necho "[$CLAUDE_CONFIG_DIR $MORE $*]"; read _',
  );
  return box;
}
