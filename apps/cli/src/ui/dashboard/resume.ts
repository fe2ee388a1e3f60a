import type { HistoryEntry, Hold } from "@nagi/protocol/client";
import { loginOf } from "../context.js";
import { isBack, type Page, type Stage } from "../draw/scene.js";
import { Scroll, scrollStep } from "../draw/scroll.js";
import { PATIENT } from "../patience.js";
import { type Line, paragraph, span, tilde, wrap } from "../text.js";
import { BOLD, KEY, MUTED, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";

const PAGE = 5;

/** Reopens a conversation and goes there. If it is held, it gives the dialog that says why. */
export async function resume(
  stage: Stage,
  entry: HistoryEntry,
  anyway = false,
): Promise<Dialog | undefined> {
  stage.say("Resuming…", MUTED);
  // Run in the old pane's own shell, this process gives way to the agent.
  const caller_pid = stage.within === "pane" ? process.pid : undefined;
  const params = { target: entry.id, anyway, caller_env: loginOf(stage), caller_pid };
  const result = await stage.client.request("history.resume", params, PATIENT);
  stage.say("", MUTED);
  if (result.type === "conversation_held") return heldDialog(stage, entry, result.hold);
  stage.leave({ to: "pane", paneId: result.pane.pane_id });
  return undefined;
}

function heldDialog(stage: Stage, entry: HistoryEntry, hold: Hold): Dialog {
  const leftOut = hold.without.length > 0 ? `, without ${hold.without.join(", ")}` : "";
  let laidOut: { width: number; scroll: Scroll } | undefined;
  return {
    view(width): Partial<Page> {
      if (laidOut?.width !== width) laidOut = { width, scroll: new Scroll(holdRows(hold, width)) };
      const { scroll } = laidOut;
      return {
        header: [span(" nagi ", KEY), span(` ${entry.name ?? entry.agent} is held`, BOLD)],
        body: (height) => scroll.view(height),
        footer: paragraph(`Resume it anyway${leftOut}?`, width, WARNING),
        hints: [
          ["y", "resume anyway"],
          ["Esc", "leave it"],
        ],
      };
    },
    async press(key): Promise<Dialog | boolean> {
      if (key.name === "y") return (await resume(stage, entry, true)) ?? true;
      laidOut?.scroll.move(scrollStep(key.name, PAGE) ?? 0);
      return key.name === "n" || isBack(key);
    },
  };
}

function* holdRows({ differences, advice }: Hold, width: number): Generator<Line> {
  yield* wrap("It would not be the agent that you started:", width);
  for (const each of differences) yield* wrap(`- ${tilde(each)}`, width, BOLD);
  yield [];
  for (const line of advice) yield* wrap(tilde(line), width, MUTED);
}
