import type { PaneInfo } from "@nagi/protocol/client";
import type { Key, Page, Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { outsideOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";
import { paragraph, span } from "../text.js";
import { BOLD, MUTED, WARNING } from "../theme.js";
import type { PaneRow } from "./rows.js";

/** Takes the keys, and replaces parts of the dashboard, until `press` gives true or another dialog. */
export interface Dialog {
  view(width: number): Partial<Page>;
  press(key: Key): Promise<Dialog | boolean>;
  /** Called when it ends, however it does. */
  close?(): void;
}

export function renameDialog({ board, client }: Stage, pane: PaneInfo): Dialog {
  const { pane_id, workspace_id } = pane;
  const fields = {
    pane: new TextField(pane.label),
    workspace: new TextField(board.workspaceOf(pane)?.label),
  };
  const hasWorkspace = !pane.host && !outsideOf(pane);
  let target: keyof typeof fields = "pane";
  const other = (): typeof target => (target === "pane" ? "workspace" : "pane");
  return {
    view(width): Partial<Page> {
      const label = span(
        ` Name of ${target} ${target === "pane" ? pane_id : workspace_id}: `,
        BOLD,
      );
      return {
        footer: [[label, ...fields[target].view(width - label.width - 1)]],
        hints: [
          ["Enter", "save"],
          ...(hasWorkspace ? [["Tab", `rename the ${other()}`] as const] : []),
          ["Esc", "cancel"],
        ],
      };
    },
    async press(key): Promise<boolean> {
      const label = fields[target].text;
      if (key.name === "tab" && hasWorkspace) target = other();
      else if (key.name !== "enter") fields[target].press(key);
      else if (target === "pane") await client.request("pane.rename", { pane_id, label });
      else await client.request("workspace.rename", { workspace_id, label });
      return key.name === "enter" || key.name === "escape";
    },
  };
}

/** Keys that were meant for a pane must not act on the dashboard. Enter may be among them. */
export function cutOffDialog(why: string): Dialog {
  return {
    view: (width) => ({
      footer: paragraph(`${why} What you type now is ignored.`, width, WARNING),
      hints: [["Esc", "go on"]],
    }),
    press: async ({ name }) => name === "escape",
  };
}

export function closeDialog(stage: Stage, { name: title, pane }: PaneRow): Dialog {
  const loss = pane.resumable
    ? "It ends, and a restart will not resume it."
    : "What runs in it ends.";
  return {
    view: (width) => ({
      footer: paragraph(`Close ${title} (${pane.pane_id})? ${loss}`, width, WARNING),
      hints: [
        ["y", "close"],
        ["n", "keep"],
      ],
    }),
    async press({ name }): Promise<boolean> {
      if (name !== "y") return true;
      await stage.client.request("pane.close", { pane_id: pane.pane_id }, PATIENT);
      stage.say(`Closed ${title}.`, MUTED);
      return true;
    },
  };
}
