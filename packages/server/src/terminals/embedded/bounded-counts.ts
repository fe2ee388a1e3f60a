import type { IFunctionIdentifier, Terminal } from "@xterm/headless";

/** xterm's public handlers get a copy of a sequence's numbers. These get the ones that it acts on. */
interface Core {
  registerCsiHandler(
    id: IFunctionIdentifier,
    handler: (all: { params: Int32Array }) => false,
  ): void;
}

/**
 * xterm carries out some sequences one step at a time, up to two billion, while no other pane is
 * read. This cuts each such count to what the screen can show.
 */
export function boundCounts(terminal: Terminal): void {
  const { _core: core } = terminal as Terminal & { _core: Core };
  const bound = (finals: string, limit: () => number): void => {
    for (const final of finals) {
      core.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, limit());
        // xterm's own handler still has to run.
        return false;
      });
    }
  };
  // Scroll up and down, insert and delete lines.
  bound("STLM", () => terminal.rows);
  // Tab forward and back.
  bound("IZ", () => terminal.cols);
  // Repeat the last character.
  bound("b", () => Math.ceil((terminal.rows * terminal.cols) / lastCharacterLength(terminal)));
}

/** A character may carry any number of combining marks, and a repeat copies them all. */
function lastCharacterLength({ buffer: { active } }: Terminal): number {
  const line = active.getLine(active.baseY + active.cursorY);
  const lengthAt = (column: number): number => line?.getCell(column)?.getChars().length ?? 0;
  // The second cell of a wide character is empty.
  return lengthAt(active.cursorX - 1) || lengthAt(active.cursorX - 2) || 1;
}
