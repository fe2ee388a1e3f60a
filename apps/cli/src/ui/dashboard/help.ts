import type { Standing } from "@nagi/protocol/client";
import type { Page, Stage } from "../draw/scene.js";
import { Scroll, scrollStep } from "../draw/scroll.js";
import { fit, gap, type Line, span } from "../text.js";
import { BOLD, type Hint, KEY, NO_RESUME, symbol, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";

const COLUMN = 29;
const KEY_WIDTH = 7;
const PAGE = 8;

const IN_DASHBOARD: readonly Hint[] = [
  ["i", "answer the question"],
  ["p", "send a prompt"],
  ["Enter", "open, or resume"],
  ["↑↓ kj", "select, or click"],
  ["n Tab", "next who waits"],
  ["Space", "scroll on (b: back)"],
  ["v", "screen or words"],
  ["u", "mark unread or read"],
  ["/", "find"],
  ["C", "continue a cut turn"],
  ["1-9", "select a workspace"],
  ["c", "new agent or shell"],
  ["r", "rename"],
  ["x", "close, or dismiss"],
  ["h", "history"],
  ["s", "settings"],
  ["Esc", "go back"],
  ["q", "leave"],
];

const IN_ANY_PANE: readonly Hint[] = [
  ["a", "dashboard"],
  ["s", "settings"],
  ["n", "next who waits"],
  ["l", "last pane"],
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

const SYMBOLS: readonly [Standing, string][] = [
  ["blocked", "asks you something"],
  ["failed", "failed, or exited"],
  ["interrupted", "was interrupted"],
  ["done", "done, and unread"],
  ["working", "working"],
  ["idle", "idle"],
];

/** Lists the keys and the symbols, until a key is pressed that does not scroll. */
export function helpDialog({ board, paths, redraw }: Stage, closed: () => void): Dialog {
  let prefix = "the prefix";
  // After an upgrade the file may be gone, and the list is still of use.
  void import("../ui-settings.js")
    .then(async ({ prefixLabel }) => {
      prefix = await prefixLabel(paths);
    })
    .then(redraw, () => {});
  const inPane = [...IN_ANY_PANE, ...(board.engine === "tmux" ? WITH_TMUX : [])];
  let laidOut: { about: string; scroll: Scroll } | undefined;
  const lines = (): Line[] => {
    const left = column("In the dashboard", IN_DASHBOARD);
    const right = [
      ...column(`In a pane, after ${prefix}`, inPane),
      [],
      ...SYMBOLS.map(([standing, means]) => [symbol(standing), span(` ${means}`)]),
      [span(NO_RESUME, WARNING), span(" will not resume, or is held")],
    ];
    const row = (_: unknown, at: number): Line => [
      gap(1),
      ...fit(left[at] ?? [], COLUMN),
      ...(right[at] ?? []),
    ];
    return Array.from({ length: Math.max(left.length, right.length) }, row);
  };
  return {
    view(): Partial<Page> {
      const about = prefix;
      if (laidOut?.about !== about) laidOut = { about, scroll: new Scroll(lines().values()) };
      const { scroll } = laidOut;
      return {
        body: (height) => scroll.view(height),
        footer: [],
        hints: [["Esc", "close this list"]],
      };
    },
    async press({ name }): Promise<boolean> {
      const rows = scrollStep(name, PAGE);
      if (rows === undefined) closed();
      else laidOut?.scroll.move(rows);
      return rows === undefined;
    },
  };
}

function column(title: string, hints: readonly Hint[]): Line[] {
  const rows = hints.map(([key, does]) => [...fit([span(key, KEY)], KEY_WIDTH), span(does)]);
  return [[span(title, BOLD)], ...rows];
}
