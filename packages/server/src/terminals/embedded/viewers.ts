import type { AttachedTerminal, TerminalSink, TerminalSize } from "../engine.js";
import type { PaneMethod } from "./keeper-calls.js";
import type { Keeper } from "./keeper-process.js";

interface Viewer {
  id: number;
  sink: TerminalSink;
  focused: boolean;
}

/** The users' terminals. One to a pane: two would disagree on the size, and both answer queries. */
export class Viewers {
  private readonly byPane = new Map<string, Viewer>();
  private nextId = 1;

  constructor(private readonly onViewed: (paneIds: string[]) => void) {}

  attach(keeper: Keeper, paneId: string, size: TerminalSize, sink: TerminalSink): AttachedTerminal {
    const previous = this.byPane.get(paneId);
    const viewer: Viewer = { id: this.nextId++, sink, focused: true };
    const isCurrent = (): boolean => this.byPane.get(paneId) === viewer;
    this.byPane.set(paneId, viewer);
    previous?.sink.end();
    void keeper.attach(paneId, viewer.id, size);
    this.report();
    const tell = (method: PaneMethod, ...args: unknown[]): void => {
      if (isCurrent()) void keeper.tell(paneId, method, ...args);
    };
    return {
      input: (data) => {
        if (!isCurrent()) return;
        tell("input", data);
        const focused = hasFocusAfter(data, viewer.focused);
        if (focused === viewer.focused) return;
        viewer.focused = focused;
        this.report();
      },
      resize: (next) => tell("resize", next),
      drained: () => tell("drained"),
      detach: () => {
        if (!isCurrent()) return;
        tell("detach");
        this.byPane.delete(paneId);
        this.report();
      },
    };
  }

  /** Drops what was on its way to a viewer that has gone. @returns Whether there is room for more. */
  draw(paneId: string, viewerId: number, text: string): boolean {
    const viewer = this.byPane.get(paneId);
    return viewer?.id === viewerId && viewer.sink.write(text);
  }

  end(paneId: string): void {
    const viewer = this.byPane.get(paneId);
    if (!viewer) return;
    this.byPane.delete(paneId);
    viewer.sink.end();
    this.report();
  }

  private report(): void {
    this.onViewed([...this.byPane].filter(([, { focused }]) => focused).map(([paneId]) => paneId));
  }
}

/** Typing shows that the user is back. Answers to queries and mouse motion come without them. */
function hasFocusAfter(input: string, before: boolean): boolean {
  const [gained, lost] = [input.lastIndexOf("\x1b[I"), input.lastIndexOf("\x1b[O")];
  if (gained !== lost) return gained > lost;
  return before || !input.startsWith("\x1b");
}
