import type { LiveScreen, ReadRequest } from "../engine.js";
import { encodeKey, type Key } from "../keys.js";
import { joinLines, linesWanted, MAX_READ_LINES, pasteable } from "../terminal-text.js";
import type { Command } from "./syntax.js";
import type { TmuxServer } from "./tmux-server.js";

const BUFFER = "nagi-input";

/** Input goes by paste buffer, which reaches the program even while the user is scrolling. */
function pasteCommands(
  server: TmuxServer,
  id: string,
  text: string,
  flags: string[] = [],
): Command[] {
  if (text === "") return [];
  return [
    ["set-buffer", "-b", BUFFER, "--", text],
    ["paste-buffer", "-d", "-b", BUFFER, "-t", id, ...server.rawPasteFlags, ...flags],
  ];
}

export async function sendText(server: TmuxServer, id: string, text: string): Promise<void> {
  // No tmux command can hold a NUL.
  const nul = ["send-keys", "-t", id, "-H", "0"];
  const commands = text
    .split("\0")
    .flatMap((piece, index) => [...(index > 0 ? [nul] : []), ...pasteCommands(server, id, piece)]);
  await server.client.runAll(commands);
}

export async function paste(server: TmuxServer, id: string, text: string): Promise<void> {
  await server.client.runAll(pasteCommands(server, id, pasteable(text), ["-p"]));
}

export async function sendKeys(
  server: TmuxServer,
  id: string,
  keys: readonly Key[],
): Promise<void> {
  const [mode] = await server.client.run(["display", "-p", "-t", id, "#{keypad_cursor_flag}"]);
  await sendText(server, id, keys.map((key) => encodeKey(key, mode === "1")).join(""));
}

export async function read(server: TmuxServer, id: string, request: ReadRequest): Promise<string> {
  const count = linesWanted(request);
  const unwrap = request.source === "recent_unwrapped";
  const styled = request.format === "ansi";
  const lines = await server.client.run([
    ...["capture-pane", "-p", "-t", id],
    ...(count ? ["-S", String(unwrap ? -MAX_READ_LINES : -count)] : []),
    ...(unwrap ? ["-J"] : []),
    ...(styled ? ["-e"] : []),
  ]);
  const text = joinLines(lines, count);
  return styled && text.includes("\x1b") ? `${text}\x1b[0m` : text;
}

export async function onAlternateScreen(server: TmuxServer, id: string): Promise<boolean> {
  const [flag] = await server.client.run(["display", "-p", "-t", id, "#{alternate_on}"]);
  return flag === "1";
}

export async function screen(
  server: TmuxServer,
  id: string,
): Promise<Omit<LiveScreen, "progress">> {
  // Until a program sets a title, tmux gives the host's name.
  const format = "#{?#{==:#{pane_title},#{host}},,#{pane_title}}";
  const [text, [title = ""]] = await Promise.all([
    read(server, id, { source: "detection" }),
    server.client.run(["display", "-p", "-t", id, format]),
  ]);
  // tmux also takes a command of the kitty graphics protocol, such as a query, for a title.
  return { text, title: /^G\w=\w+[,;]/.test(title) ? "" : title };
}
