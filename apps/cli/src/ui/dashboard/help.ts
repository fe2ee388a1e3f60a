import type { Page, Stage } from "../draw/scene.js";
import { fit, gap, type Line, span } from "../text.js";
import { BOLD, type Hint, KEY } from "../theme.js";
import type { Dialog } from "./dialogs.js";

const COLUMN = 29;
const KEY_WIDTH = 6;

const IN_DASHBOARD: readonly Hint[] = [
  ["↑↓ kj", "select a pane"],
  ["1-9", "select a workspace"],
  ["n Tab", "next blocked or done"],
  ["Enter", "go to the pane"],
  ["c", "new agent or shell"],
  ["r", "rename"],
  ["x", "close the pane"],
  ["s", "settings"],
  ["Esc", "go back"],
  ["q", "leave"],
];

const IN_ANY_PANE: readonly Hint[] = [
  ["a", "dashboard"],
  ["s", "settings"],
  ["n", "next blocked or done"],
  ["c", "new workspace"],
  ["1-9", "go to workspace"],
  ["<>", "switch workspace"],
  ["o", "next pane"],
  ["d", "detach"],
];

const WITH_TMUX: readonly Hint[] = [
  ["|-", "split right, down"],
  ["?", "more keys"],
];

/** Lists the keys, until any is pressed. */
export function helpDialog({ board }: Stage, prefix: () => string, closed: () => void): Dialog {
  const inPane = [...IN_ANY_PANE, ...(board.engine === "tmux" ? WITH_TMUX : [])];
  return {
    view(): Partial<Page> {
      const left = column("In the dashboard", IN_DASHBOARD);
      const right = column(`In a pane, after ${prefix()}`, inPane);
      return {
        body: () => left.map((line, row) => [gap(1), ...fit(line, COLUMN), ...(right[row] ?? [])]),
        footer: [],
        hints: [["Esc", "close this list"]],
      };
    },
    async press(): Promise<boolean> {
      closed();
      return true;
    },
  };
}

function column(title: string, hints: readonly Hint[]): Line[] {
  const rows = hints.map(([key, does]) => [...fit([span(key, KEY)], KEY_WIDTH), span(does)]);
  return [[span(title, BOLD)], ...rows];
}
