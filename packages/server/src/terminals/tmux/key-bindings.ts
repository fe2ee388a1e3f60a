import { VIEW_VARIABLE } from "@nagi/protocol";
import { quote } from "shell-quote";
import type { EngineOptions, KeyBinding } from "../engine.js";
import { capitalised, type Key, keyLabel, parseKey } from "../keys.js";
import { DEFAULT_PREFIX } from "../prefix.js";
import { printable } from "../terminal-text.js";
import { appearanceCommands, type Hint, NUMBER } from "./appearance.js";
import { GO_TO_LAST_PANE, LAST_PANE_HOOKS } from "./last-pane.js";
import { type Command, commandLine, unexpanded } from "./syntax.js";
import { coverCommands } from "./views.js";

const HERE = ["-c", "#{pane_current_path}"];
const DIRECTIONS = ["Left", "Right", "Up", "Down"];
const HELP_COLUMN = 27;

interface BuiltIn {
  /** tmux's key names, and what each runs. */
  commands: Record<string, Command>;
  /** The keys as the user sees them. */
  keys: string;
  help: string;
  /** A word for the status line, and its rank there. */
  hint?: [string, number];
  /** May be pressed again without the prefix. */
  repeats?: boolean;
}

const byDirection = (modifier: string, command: (flag: string) => Command): BuiltIn["commands"] =>
  Object.fromEntries(DIRECTIONS.map((name) => [modifier + name, command(`-${name[0]}`)]));

/** A format for the id of the window whose tab shows this number. Empty, it means the current one. */
const numbered = (number: string): string => `#{W:#{?#{==:${NUMBER},${number}},#{window_id},}}`;

/** tmux's own keys are gone: several would move a pane to another workspace, and so change its id. */
const builtIns = (): BuiltIn[] => [
  {
    commands: { "|": ["split-window", "-h", ...HERE], "-": ["split-window", "-v", ...HERE] },
    keys: "|-",
    help: "split right, down",
    hint: ["split", 1],
  },
  {
    commands: byDirection("", (flag) => ["select-pane", flag]),
    keys: "←→",
    help: "move (also ↑↓)",
    hint: ["move", 2],
  },
  { commands: { o: ["select-pane", "-t", ":.+"] }, keys: "o", help: "next pane" },
  { commands: { l: GO_TO_LAST_PANE }, keys: "l", help: "last pane", hint: ["last", 4] },
  {
    commands: byDirection("S-", (flag) => ["resize-pane", flag, "3"]),
    keys: "S-←→",
    help: "resize (also ↑↓)",
    repeats: true,
  },
  { commands: { z: ["resize-pane", "-Z"] }, keys: "z", help: "zoom pane", hint: ["zoom", 5] },
  { commands: { Space: ["next-layout"] }, keys: "Space", help: "rearrange panes" },
  {
    commands: {
      x: ["confirm-before", "-p", "Close this pane and end what runs in it? (y/n)", "kill-pane"],
    },
    keys: "x",
    help: "close pane",
    hint: ["close", 6],
  },
  { commands: { c: ["new-window", ...HERE] }, keys: "c", help: "new workspace", hint: ["new", 3] },
  {
    commands: Object.fromEntries(
      [..."123456789"].map((n) => [n, ["run-shell", "-C", `select-window -t ':${numbered(n)}'`]]),
    ),
    keys: "1-9",
    help: "go to workspace",
    hint: ["workspace", 4],
  },
  {
    commands: { "<": ["previous-window"], ">": ["next-window"] },
    keys: "<>",
    help: "switch workspace",
    repeats: true,
  },
  {
    commands: { "[": ["copy-mode"] },
    keys: "[",
    help: "scroll, copy (q ends)",
    hint: ["scroll", 7],
  },
  { commands: { "]": ["paste-buffer", "-p"] }, keys: "]", help: "paste the copy" },
  { commands: { d: ["detach-client"] }, keys: "d", help: "detach", hint: ["detach", 0] },
];

/**
 * The commands that set up keys, and the status line that shows them.
 * `tmux` is the shell command that reaches our tmux server.
 * @throws EngineError (`invalid_key`) for the prefix or a binding.
 */
export function interfaceCommands(options: EngineOptions, tmux: string): Command[] {
  const prefix = parseKey(options.prefix ?? DEFAULT_PREFIX);
  const bindings = (options.bindings ?? []).map((each) => ({
    ...each,
    parsed: parseKey(each.key),
  }));
  const taken = new Set(bindings.map(({ parsed }) => tmuxKey(parsed)));
  const kept = builtIns().filter(({ commands }) =>
    Object.keys(commands).some((key) => !taken.has(key)),
  );

  const own = bindings.map(({ parsed, hint }) => ({ keys: keyLabel(parsed), text: hint, rank: 0 }));
  const hints: Hint[] = [
    ...own,
    ...kept.flatMap(({ keys, hint }) => (hint ? { keys, text: hint[0], rank: hint[1] } : [])),
  ];
  const help = [...own, ...kept.map(({ keys, help: text }) => ({ keys, text }))];
  const shell = (options.env ?? process.env).SHELL ?? "/bin/sh";

  return [
    ["set", "-g", "prefix", tmuxKey(prefix)],
    // The table must exist before it can be emptied.
    bind("?", [["refresh-client"]]),
    ["unbind", "-a", "-T", "prefix"],
    ...["Pane", "Status", "StatusLeft"].flatMap((place) =>
      ["", "M-"].map((modifier) => ["unbind", "-n", `${modifier}MouseDown3${place}`]),
    ),
    bind(tmuxKey(prefix), [["send-prefix"]]),
    bind("?", [helpPopup(keyLabel(prefix), help)]),
    ...kept.flatMap(({ commands, repeats }) =>
      Object.entries(commands).map(([key, command]) => bind(key, [command], repeats)),
    ),
    ...bindings.map((each) => bind(tmuxKey(each.parsed), runCommands(each, shell, tmux))),
    ...LAST_PANE_HOOKS,
    ...appearanceCommands(keyLabel(prefix), hints),
  ];
}

function bind(key: string, commands: readonly Command[], repeats = false): Command {
  return ["bind", ...(repeats ? ["-r"] : []), "--", key, commands.map(commandLine).join(" ; ")];
}

function runCommands({ argv, env, popup }: KeyBinding, shell: string, tmux: string): Command[] {
  const variables = Object.entries({ SHELL: shell, ...env }).map((pair) => pair.join("="));
  // `env` would take a program whose path holds `=` for one more variable.
  const words = ["/usr/bin/env", ...variables, "/bin/sh", "-c", 'exec "$@"', "nagi", ...argv];
  if (popup) return coverCommands(words, tmux);
  // run-shell would cover the pane with any output, or with a failure's status.
  const firstLine = String.raw`head -n 1 | tr -d '\000-\037' | sed 's/#/##/g'`;
  const flash = String.raw`${tmux} set -g @nagi-flash "$said " \; display-message -c "$client" -d 3000 '#{@nagi-flash}'`;
  const script = `said=$(${quote(words)} 2>&1 | ${firstLine}); [ -z "$said" ] || ${flash} 2>/dev/null; exit 0`;
  const asker = `client=#{q:client_name}; export ${VIEW_VARIABLE}=#{q:session_name}`;
  return [["run-shell", "-b", `${asker}; ${unexpanded(script)}`]];
}

function helpPopup(prefix: string, entries: readonly Pick<Hint, "keys" | "text">[]): Command {
  const cells = entries.map(({ keys, text }) => {
    const words = printable(text).padEnd(HELP_COLUMN - 6);
    return `\x1b[1;38;5;74m${keys.padStart(5)}\x1b[0m ${words}`;
  });
  const height = Math.ceil(cells.length / 2);
  const rows = cells.slice(0, height).map((cell, row) => cell + (cells[height + row] ?? ""));
  const script = String.raw`printf '\033[?25l%s' "$0"; stty raw -echo; dd bs=64 count=1 >/dev/null 2>&1`;
  const frame = ["-w", String(2 * HELP_COLUMN + 4), "-h", String(height + 2)];
  const title = unexpanded(` Press ${prefix}, then `);
  return ["display-popup", "-E", ...frame, "-T", title, "/bin/sh", "-c", script, rows.join("\n")];
}

function tmuxKey({ name, ctrl, alt, shift }: Key): string {
  const renamed: Record<string, string> = { esc: "Escape", backspace: "BSpace" };
  return `${ctrl ? "C-" : ""}${alt ? "M-" : ""}${shift ? "S-" : ""}${renamed[name] ?? capitalised(name)}`;
}
