import type { Page, Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { clip, span, widthOf } from "../text.js";
import { BOLD, type Hint, MUTED, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";
import { OUT_OF_REACH } from "./preview-text.js";
import type { Row } from "./rows.js";

export interface PromptActions {
  /** Whether a key of this time was pressed before the user could see which row is selected. */
  isBlind(at: number): boolean;
  sent(): void;
}

/** Takes a prompt for an agent, and hands it to the outbox. */
export function promptDialog(stage: Stage, row: Row, actions: PromptActions): Dialog {
  const { board, outbox, say } = stage;
  const { id: paneId, name } = row;
  const takeBack = (waiting: boolean): string[] =>
    outbox.takeBack(outbox.for(paneId).filter(({ connection }) => !!connection === waiting));
  let field = new TextField(takeBack(false).join("\n"), "lines");

  const objection = (): string | undefined => {
    const pane = board.pane(paneId);
    if (pane?.stale) return `${pane.host} cannot be reached.`;
    if (pane?.agent === undefined) return `No agent runs in ${name}.`;
    if (pane.place === "terminal") return OUT_OF_REACH;
    return pane.agent_status === "blocked" ? `${name} waits for an answer first.` : undefined;
  };

  return {
    view(width): Partial<Page> {
      const label = [...clip([span(` To ${name}`, BOLD)], Math.floor(width / 3)), span(" › ")];
      const why = objection();
      const working = board.pane(paneId)?.agent_status === "working";
      const waiting = outbox.for(paneId).some(({ connection }) => connection);
      const hints: (Hint | false)[] = [
        ["Enter", working ? "send when it is done" : "send"],
        ["Alt+Enter", "new line", "optional"],
        waiting && ["↑", "take back"],
        ["Esc", "put aside"],
      ];
      return {
        footer: [
          ...(why ? [[span(` ${why}`, WARNING)]] : []),
          [...label, ...field.view(width - widthOf(label) - 1)],
        ],
        hints: hints.filter((hint) => hint !== false),
      };
    },
    close: () => outbox.keep({ paneId, name, text: field.text }),
    async press(key): Promise<boolean> {
      const { text } = field;
      if (key.name === "escape") return true;
      if (key.name === "up") {
        field = new TextField([...takeBack(true), text].filter(Boolean).join("\n"), "lines");
      } else if (key.name !== "enter") field.press(key);
      else if (text.trim() === "") return true;
      else if (actions.isBlind(key.at)) say(`This goes to ${name}. Enter sends it.`, WARNING);
      else if (!objection()) {
        void outbox.send({ paneId, name, text });
        field = new TextField();
        say(`Sending to ${name} as soon as it is ready.`, MUTED);
        actions.sent();
        return true;
      }
      return false;
    },
  };
}

/** Comes before the user leaves with prompts that would be lost. `leave` is called if they go on. */
export function unsentDialog({ outbox, terminal }: Stage, leave: () => void): Dialog {
  const leaveIfSent = (): void => {
    if (outbox.all.length === 0) leave();
  };
  outbox.on("settled", leaveIfSent);
  return {
    view(): Partial<Page> {
      const names = [...new Set(outbox.all.map(({ name }) => name))].join(", ");
      const waiting = outbox.all.every(({ connection }) => connection);
      const text = waiting ? `Waiting to send to ${names}…` : `Not yet sent to ${names}.`;
      return {
        footer: [[span(` ${text}`, WARNING)]],
        hints: [
          ["y", "drop it and go"],
          ["c", "copy it and go"],
          ["Esc", "stay"],
        ],
      };
    },
    close: () => outbox.off("settled", leaveIfSent),
    async press({ name }): Promise<boolean> {
      if (name !== "y" && name !== "c") return name === "escape" || name === "n";
      const text = outbox.takeBack(outbox.all).join("\n");
      if (name === "c") terminal.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
      leave();
      return true;
    },
  };
}
