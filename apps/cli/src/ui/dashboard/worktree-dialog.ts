import { messageOf } from "../../output/failure.js";
import { inWorktree } from "../../worktrees/in-worktree.js";
import { sharedCheckoutWarning } from "../../worktrees/shared-checkout.js";
import type { Page, Stage } from "../draw/scene.js";
import { paragraph, type Style, span, tilde } from "../text.js";
import { BAD, BOLD, type Hint, KEY, MUTED, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";

/** More lines than any terminal shows, and more of a line than is worth showing. */
const KEPT = { lines: 200, characters: 1000 };

export interface WorktreeStart {
  cwd: string;
  branch: string;
  program: string | undefined;
  /** Opens the pane in a directory, and gives its id. */
  open(cwd: string): Promise<string>;
}

/** Shows a worktree being made and set up, and goes to its pane. After a failure it leads `back`. */
export function worktreeDialog(
  stage: Stage,
  { cwd, branch, program, open }: WorktreeStart,
  back: Dialog,
): Dialog {
  const { paths, terminal } = stage;
  const stopping = new AbortController();
  const log: { text: string; style: Style }[] = [];
  const warnings: string[] = [];
  let ended: { paneId?: string } | undefined;

  const note =
    (style: Style) =>
    (text: string): void => {
      log.push({ text: tilde(text.slice(0, KEPT.characters)), style });
      if (log.length > KEPT.lines) log.shift();
      stage.redraw();
    };
  const stop = (): void => stopping.abort(new Error("Cancelled. Nothing was started."));
  const run = async (): Promise<void> => {
    const reports = {
      onProgress: note({}),
      onOutput: (line: string) => note(MUTED)(`  ${line}`),
      onWarning: (message: string) => warnings.push(message),
    };
    let paneId: string | undefined;
    try {
      paneId = await inWorktree({ paths, cwd, branch, signal: stopping.signal, ...reports }, open);
      const shared = await sharedCheckoutWarning(paths, paneId, program);
      if (shared) warnings.push(shared);
    } catch (error) {
      note(BAD)(messageOf(error));
    }
    // They come last, where the set-up command's output cannot push them out of sight.
    warnings.forEach(note(WARNING));
    ended = { paneId };
    terminal.onSignal = undefined;
    if (paneId && warnings.length === 0 && !stopping.signal.aborted)
      stage.leave({ to: "pane", paneId });
  };
  const running = run();
  terminal.onSignal = () => {
    stop();
    return running;
  };

  const hints = (): Hint[] => {
    if (!ended) return [["Esc", "cancel"]];
    return ended.paneId
      ? [
          ["Enter", "open"],
          ["Esc", "back"],
        ]
      : [["Esc", "back"]];
  };
  return {
    view: (width): Partial<Page> => ({
      header: [span(" nagi ", KEY), span(` Worktree for ${branch}`, BOLD)],
      body: (height) =>
        log
          .slice(-height)
          .flatMap(({ text, style }) => paragraph(text, width, style))
          .slice(-height),
      footer: [],
      hints: hints(),
    }),
    close: stop,
    async press({ name }): Promise<Dialog | boolean> {
      if (name === "enter" && ended?.paneId) stage.leave({ to: "pane", paneId: ended.paneId });
      if (name !== "escape") return false;
      if (ended) return ended.paneId ? true : back;
      stop();
      return false;
    },
  };
}
