import { existsSync, realpathSync } from "node:fs";
import { readSettings } from "../../worktrees/settings.js";
import { describeSharing } from "../../worktrees/shared-checkout.js";
import { type Key, move, type Page, type Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { clipStart, firstVisible, fit, gap, type Line, paragraph, span, tilde } from "../text.js";
import { ACCENT, BOLD, KEY, listRow, MUTED, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";
import { absolute, completeDirectory } from "./directories.js";
import type { Row } from "./rows.js";
import { agentChoices, type Choice, start } from "./start.js";

const LABEL_WIDTH = 13;

/** Offers the agents on PATH, the profiles and a shell, starts the chosen one, and jumps to it. */
export async function startDialog(stage: Stage, selected: Row | undefined): Promise<Dialog> {
  const choices: Choice[] = [...(await agentChoices(stage)), { name: "Shell" }];
  const settings = await readSettings(stage.paths.configFile).catch(() => undefined);
  const workspace = selected?.pane && stage.board.workspaceOf(selected.pane);
  const fields = {
    directory: new TextField(tilde(selected?.directory ?? process.cwd())),
    branch: new TextField(),
  };
  let typing: keyof typeof fields = "directory";
  let at = 0;
  let beside = false;

  const sharing = (): string | undefined => {
    const cwd = absolute(fields.directory.text);
    const applies = settings?.warn_shared && choices[at]?.program && !fields.branch.text.trim();
    if (!applies || !existsSync(cwd)) return undefined;
    return describeSharing(stage.board.panes, realpathSync(cwd));
  };
  const row = (label: string, value: Line): Line => [
    ...fit([span(`  ${label}`, MUTED)], LABEL_WIDTH),
    ...value,
  ];
  const body = (width: number, height: number): Line[] => {
    const field = (name: typeof typing): Line => {
      const { text } = fields[name];
      const room = width - LABEL_WIDTH - 1;
      if (name === typing) return fields[name].view(room);
      return [text ? clipStart(span(text), room) : span("none", MUTED)];
    };
    const hint = typing === "branch" && !fields.branch.text ? " a new or existing branch" : "";
    const whichWorkspace = beside
      ? [span("with "), span(workspace?.label ?? "", ACCENT)]
      : [span("a new one")];
    const none = choices.length === 1 ? "No supported agent was found on PATH." : "";
    const below = [
      [],
      row("Directory", field("directory")),
      row("Worktree", [...field("branch"), span(hint, MUTED)]),
      row("Workspace", whichWorkspace),
      ...(none ? [[], ...paragraph(none, width, MUTED, 2)] : []),
    ];
    const room = Math.max(1, height - below.length);
    const rows = choices.map(({ name, program = "", profile }, index) => {
      const how = span(profile === undefined ? program : `profile ${profile}`, MUTED);
      return listRow([...fit([span(name, BOLD)], 24), gap(1), how], index === at, width);
    });
    const first = firstVisible(at, rows.length, room);
    return [...rows.slice(first, first + room), ...below];
  };

  const submit = async (): Promise<Dialog | boolean> => {
    const choice = choices[at];
    const cwd = absolute(fields.directory.text);
    const branch = fields.branch.text.trim();
    const open = (directory: string): Promise<string> =>
      start(stage, choice, directory, beside ? selected?.pane : undefined);
    if (branch === "") {
      stage.leave({ to: "pane", paneId: await open(cwd) });
      return false;
    }
    const { worktreeDialog } = await import("./worktree-dialog.js");
    return worktreeDialog(stage, { cwd, branch, program: choice?.program, open }, dialog);
  };

  const dialog: Dialog = {
    view(width): Partial<Page> {
      const shared = sharing();
      return {
        header: [span(" nagi ", KEY), span(" Start an agent", BOLD)],
        body: (height) => body(width, height),
        footer: paragraph(shared ? `${tilde(shared)} ^G gives it a worktree.` : "", width, WARNING),
        hints: [
          ["↑↓", "choose", "optional"],
          ["Enter", "start"],
          ["Tab", "complete", "optional"],
          ["^G", typing === "branch" ? "directory" : "worktree"],
          ...(workspace ? [["^T", "workspace"] as const] : []),
          ["Esc", "cancel"],
        ],
      };
    },
    async press(key: Key): Promise<Dialog | boolean> {
      const { name } = key;
      if (name === "enter") return submit();
      if (name === "up" || name === "down") at = move(name, at, choices.length) ?? at;
      else if (name === "ctrl+t") beside = !beside && workspace !== undefined;
      else if (name === "ctrl+g") typing = typing === "branch" ? "directory" : "branch";
      else if (name !== "tab") fields[typing].press(key);
      else if (typing === "directory") {
        fields.directory = new TextField(completeDirectory(fields.directory.text));
      }
      return name === "escape";
    },
  };
  return dialog;
}
