import { messageOf } from "../../output/failure.js";
import type { Context } from "../context.js";
import type { Destination } from "../destination.js";
import { tilde } from "../text.js";
import { BAD } from "../theme.js";
import { bodyTop, frame } from "./frame.js";
import { Painter } from "./painter.js";
import { readKeys } from "./read-keys.js";
import type { Notice, Scene, Stage } from "./scene.js";

const REFRESH_MS = 250;
/** However fast events come, frames come no faster than this. */
const FRAME_MS = 30;
/** The other screen, no cursor, no wrapping, bracketed paste. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[H\x1b[2J";
const LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/** Clicks and the wheel, in the form that has no limit on the column. */
const MOUSE = { on: "\x1b[?1000h\x1b[?1006h", off: "\x1b[?1006l\x1b[?1000l" };

/** Runs a scene until it leaves. */
export async function show(context: Context, open: (stage: Stage) => Scene): Promise<Destination> {
  const { board, terminal } = context;
  const painter = new Painter();
  let notice: Notice | undefined;
  let frameTimer: NodeJS.Timeout | undefined;
  let left = false;
  let unread = "";
  let keys = Promise.resolve();
  let leave: Stage["leave"] = () => {};
  const next = new Promise<Destination>((resolve) => {
    leave = (destination) => {
      left = true;
      resolve(destination);
    };
  });

  const paint = (): void => {
    frameTimer = undefined;
    if (left) return;
    const { size } = terminal;
    terminal.write(painter.paint(frame(scene.view(size.columns), notice, size)));
  };
  const redraw = (delay = FRAME_MS): void => {
    if (delay === 0) clearTimeout(frameTimer);
    if (delay === 0 || !frameTimer) frameTimer = setTimeout(paint, delay);
  };
  const say: Stage["say"] = (text, style) => {
    notice = { text: tilde(text), style };
    redraw();
  };
  const scene = open({ ...context, redraw: () => redraw(), say, leave });
  const refresh = (): void => {
    if (!left) scene.refresh?.();
  };

  terminal.take({
    input: readKeys((key) => {
      if (key.name === "ctrl+c") return leave({ to: "exit" });
      if (key.name === "ctrl+l") painter.forget();
      if (key.row !== undefined) key.row -= bodyTop(terminal.size);
      keys = keys
        .then(() => {
          notice = undefined;
          if (left) unread += key.raw;
          return left ? undefined : scene.press(key);
        })
        .catch((error: unknown) => say(messageOf(error), BAD))
        .then(() => redraw(0));
    }),
    resized() {
      painter.forget();
      redraw();
    },
    enter: ENTER + (scene.usesMouse ? MOUSE.on : ""),
    undo: MOUSE.off + LEAVE,
  });
  const ticker = setInterval(refresh, REFRESH_MS);
  const changed = (): void => redraw();
  board.on("change", changed);
  try {
    refresh();
    paint();
    const destination = await next;
    if (destination.to !== "exit") await keys;
    return destination;
  } finally {
    left = true;
    board.off("change", changed);
    clearInterval(ticker);
    scene.close?.();
    terminal.hold(unread);
  }
}
