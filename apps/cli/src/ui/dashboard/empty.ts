import { gap, type Line, span, widthOf } from "../text.js";
import { BAD, BOLD, KEY, MUTED } from "../theme.js";

function step(key: string, does: string): Line {
  return [span(key, KEY), gap(2), span(does)];
}

/** A block of left-aligned lines in the middle of the body. */
function centred(lines: readonly Line[], width: number, height: number): Line[] {
  const left = gap(Math.floor((width - Math.max(...lines.map(widthOf))) / 2));
  const above = Math.max(0, Math.floor((height - lines.length) / 2.5));
  return [...Array<Line>(above).fill([]), ...lines.map((line) => [left, ...line])];
}

export function firstSteps(width: number, height: number): Line[] {
  const lines = [
    [span("No agents yet.", BOLD)],
    [],
    step("c", "Start an agent or a shell."),
    step("s", "Install integrations, so that"),
    step(" ", "conversations resume after a restart."),
    [],
    [span("From any directory: ", MUTED), span("nagi run -- COMMAND")],
  ];
  return centred(lines, width, height);
}

export function serverLost(width: number, height: number): Line[] {
  const lines = [
    [span("The Nagi server is not answering.", { ...BAD, ...BOLD })],
    [],
    [span("This screen reconnects as soon as it is back.", MUTED)],
    [],
    step("Enter", "Start it, and bring back the panes."),
  ];
  return centred(lines, width, height);
}
