import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import type { Sandbox } from "./harness.js";

const SCREENS = fileURLToPath(
  new URL("../../../packages/adapter-claude/test/fixtures/screens", import.meta.url),
);

/**
 * Plays Claude Code with its real screens. A prompt's first word says how the turn goes.
 * If the file `~/hold-talk-NAME` exists, the next turn waits for Enter while it shows as working.
 */
export const STAND_IN = `
show() { printf '\\033[2J\\033[H%s' "$(cat "${SCREENS}/$1.txt")"; }
row() { printf '%s\\n' "$1" >>~/.claude/projects/p/$TALK.jsonl; }
ends() { row '{"type":"assistant",'$2'"message":{"content":"'"$1"'","stop_reason":"end_turn"}}'; }
asks() { show $1; stty -icanon; key=$(head -c 1 | tr '\\033' -); stty icanon; ends "picked $key"; }
mkdir -p ~/.claude/projects/p
stty -echo
while show idle-empty && read -r prompt; do
  row '{"type":"user","origin":{"kind":"human"},"message":{"content":"'"$prompt"'"}}'
  show working-tool
  if [ -e ~/hold-$TALK ]; then rm ~/hold-$TALK; read -r _; fi
  case $prompt in
    fail*) ends "429 rate limit" '"isApiErrorMessage":true,' ;;
    hang*) read -r _ ;;
    quit*) exit ;;
    tool*) asks blocked-bash-permission ;;
    huge*) asks blocked-huge ;;
    trust*) asks blocked-trust-folder ;;
    long*) ends "$(cat ~/answer)" ;;
    *) ends "secret-answer to $prompt" ;;
  esac
done`;

/** Starts the stand-in under a name, with a conversation of its own, and gives its pane's id. */
export async function startStandIn(box: Sandbox, name: string): Promise<string> {
  const talk = `talk-${name}`;
  box.program("claude", STAND_IN);
  const { pane_id } = (await box.result(`agent start ${name} --env TALK=${talk} -- claude`)).agent;
  await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent: "claude" });
  const sender = { pane_id, source: "nagi:claude", agent: "claude" };
  await box.client.request("pane.report_agent_session", { ...sender, agent_session_id: talk });
  return pane_id;
}
