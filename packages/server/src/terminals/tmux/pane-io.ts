import type { LiveScreen, ReadRequest, Terminal } from "../engine.js";
import { encodeKeys, parseKey } from "../keys.js";
import { joinLines, linesWanted, MAX_READ_LINES, pasteable } from "../terminal-text.js";
import type { PaneFeed } from "./output-feed.js";
import type { Command } from "./syntax.js";
import type { TmuxLink } from "./tmux-link.js";

const BUFFER = "nagi-input";
/** Until a program sets a title, tmux gives the host's name. */
export const TITLE_FORMAT = "#{?#{==:#{pane_title},#{host}},,#{pane_title}}";

/** tmux also takes a command of the kitty graphics protocol, such as a query, for a title. */
export function titleFrom(shown: string): string {
  return /^G\w=\w+[,;]/.test(shown) ? "" : shown;
}

export function captureCommand(request: ReadRequest, target: string): Command {
  const count = linesWanted(request);
  const unwrap = request.source === "recent_unwrapped";
  const flags = [
    ...(count ? ["-S", String(unwrap ? -MAX_READ_LINES : -count)] : []),
    ...(unwrap ? ["-J"] : []),
    ...(request.format === "ansi" ? ["-e"] : []),
  ];
  return ["capture-pane", "-p", ...flags, "-t", target];
}

/** What a read gives, from the lines that its {@link captureCommand} printed. */
export function capturedText(request: ReadRequest, lines: readonly string[]): string {
  const text = joinLines(lines, linesWanted(request));
  return request.format === "ansi" && text.includes("\x1b") ? `${text}\x1b[0m` : text;
}

/** Reads one tmux pane, and types into it. */
export function tmuxTerminal(link: TmuxLink, paneId: string): Terminal {
  const { server, roster, feed } = link;
  const { client } = server;
  const ask = (format: string): Promise<string> =>
    link.on(
      paneId,
      async ({ id }) => (await client.run(["display", "-p", "-t", id, format]))[0] ?? "",
    );
  const heard = (id = roster.get(paneId)?.id): PaneFeed | undefined =>
    id ? feed.feedOf(id) : undefined;

  /** Input goes by paste buffer, which reaches the program even while the user is scrolling. */
  function pasteCommands(id: string, text: string, ...flags: string[]): Command[] {
    const paste = ["paste-buffer", "-d", "-b", BUFFER, "-t", id, ...server.rawPasteFlags, ...flags];
    return text === "" ? [] : [["set-buffer", "-b", BUFFER, "--", text], paste];
  }

  function sendCommands(id: string, text: string): Command[] {
    // No tmux command can hold a NUL.
    const nul = ["send-keys", "-t", id, "-H", "0"];
    const pieces = text.split("\0").map((piece) => pasteCommands(id, piece));
    return pieces.flatMap((piece, index) => (index > 0 ? [nul, ...piece] : piece));
  }

  async function read(request: ReadRequest): Promise<string> {
    const lines = await link.on(paneId, ({ id }) => client.run(captureCommand(request, id)));
    return capturedText(request, lines);
  }

  return {
    read,
    async screen(): Promise<LiveScreen> {
      const [text, title] = await Promise.all([read({ source: "detection" }), ask(TITLE_FORMAT)]);
      return { text, title: titleFrom(title), progress: heard()?.progress ?? "" };
    },
    onAlternateScreen: async () => (await ask("#{alternate_on}")) === "1",
    setWorking: (working) => heard()?.spinner.setWorking(working),
    sendText: (text) =>
      link.inTurnOn(paneId, async ({ id }) => void (await client.runAll(sendCommands(id, text)))),
    type: ({ text = "", keys = [] }) =>
      link.inTurnOn(paneId, async ({ id }) => {
        const cursorMode = (await ask("#{keypad_cursor_flag}")) === "1";
        const pressed = encodeKeys(keys.map(parseKey), cursorMode);
        const paste = pasteCommands(id, pasteable(text), "-p");
        // While the user scrolls, tmux does not bracket a paste, and each line would be typed.
        if (paste.length > 0) paste.unshift(["copy-mode", "-q", "-t", id]);
        await client.runAll([...paste, ...sendCommands(id, pressed)]);
      }),
  };
}
