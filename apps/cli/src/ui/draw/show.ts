import { messageOf } from "../../output/failure.js";
import type { Context, Place } from "../place.js";
import { tilde } from "../text.js";
import { BAD } from "../theme.js";
import { frame } from "./frame.js";
import { Painter } from "./painter.js";
import { readKeys } from "./read-keys.js";
import type { Notice, Screen, Stage } from "./screen.js";

const REFRESH_MS = 250;
/** However fast events come, frames come no faster than this. */
const FRAME_MS = 30;
/** The other screen, no cursor, no wrapping, bracketed paste. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[H\x1b[2J";
const LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

/** Runs a screen until it leaves. */
export async function show(context: Context, open: (stage: Stage) => Screen): Promise<Place> {
  const { board, terminal } = context;
  const painter = new Painter();
  let notice: Notice | undefined;
  let frameTimer: NodeJS.Timeout | undefined;
  let left = false;
  let unread = "";
  let keys = Promise.resolve();
  let leave: Stage["leave"] = () => {};
  const next = new Promise<Place>((resolve) => {
    leave = (place) => {
      left = true;
      resolve(place);
    };
  });

  const paint = (): void => {
    frameTimer = undefined;
    if (left) return;
    const { size } = terminal;
    terminal.write(painter.paint(frame(screen.view(size.columns), notice, size), size.columns));
  };
  const redraw = (delay = FRAME_MS): void => {
    if (delay === 0) clearTimeout(frameTimer);
    if (delay === 0 || !frameTimer) frameTimer = setTimeout(paint, delay);
  };
  const say: Stage["say"] = (text, style) => {
    notice = { text: tilde(text), style };
    redraw();
  };
  const screen = open({ ...context, redraw: () => redraw(), say, leave });
  const refresh = (): void => {
    if (!left) screen.refresh?.();
  };

  terminal.take({
    input: readKeys((key) => {
      if (key.name === "ctrl+c") return leave({ to: "exit" });
      if (key.name === "ctrl+l") painter.forget();
      keys = keys
        .then(() => {
          notice = undefined;
          if (left) unread += key.raw;
          return left ? undefined : screen.press(key);
        })
        .catch((error: unknown) => say(messageOf(error), BAD))
        .then(() => redraw(0));
    }),
    resized() {
      painter.forget();
      redraw();
    },
    enter: ENTER,
    undo: LEAVE,
  });
  const ticker = setInterval(refresh, REFRESH_MS);
  const changed = (): void => {
    refresh();
    redraw();
  };
  board.on("change", changed);
  try {
    refresh();
    paint();
    const place = await next;
    if (place.to !== "exit") await keys;
    return place;
  } finally {
    left = true;
    board.off("change", changed);
    clearInterval(ticker);
    terminal.hold(unread);
  }
}
