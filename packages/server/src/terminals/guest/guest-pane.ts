import { randomUUID } from "node:crypto";
import type { FSWatcher } from "node:fs";
import { ApiError } from "@nagi/protocol";
import { messageOf } from "../../support/server-error.js";
import { takeTurns } from "../../support/turns.js";
import type { GuestTerminal, Input, LiveScreen, ReadRequest } from "../engine.js";
import { encodeKeys, parseKey } from "../keys.js";
import { pasteable } from "../terminal-text.js";
import { captureCommand, capturedText } from "../tmux/pane-io.js";
import { rawPasteFlags } from "../tmux/syntax.js";
import type { GuestTmux, PolledPane } from "./guest-tmux.js";
import { watchOutput } from "./output-watch.js";
import type { TmuxAddress } from "./tmux-call.js";

const FLAGS = ["alternate_on", "keypad_cursor_flag", "pane_in_mode", "pane_input_off"] as const;

type Modes = Record<(typeof FLAGS)[number], boolean> & { pasteFlags: string[] };

/** The agent's side of a pane in the user's tmux. */
export interface GuestHost {
  /** The screen has changed, or can be read again. */
  output(): void;
  viewed(viewed: boolean): void;
  unreadable(): void;
  isUnread(): boolean;
  /** Throws unless the agent has the keyboard. */
  checkKeyboard(): Promise<void>;
}

/** One pane of the user's own tmux. It only looks, unless it is told to type or to move the user. */
export class GuestPane implements GuestTerminal, PolledPane {
  printed = true;
  #screen: LiveScreen | undefined;
  readonly #watcher: FSWatcher | undefined;
  /** Whether its output has been heard, or has once been missed. */
  #hearing: "untried" | "works" | "deaf" = "untried";
  readonly #inTurn = takeTurns();

  /** @param device The pane's terminal. Hearing its output spares most polls. */
  constructor(
    readonly tmux: GuestTmux,
    readonly address: TmuxAddress,
    device: string | undefined,
    private readonly host: GuestHost,
  ) {
    this.#watcher = watchOutput(device, () => this.#heard());
    if (!this.#watcher) this.#hearing = "deaf";
    tmux.add(this);
  }

  get deaf(): boolean {
    return this.#hearing === "deaf";
  }

  get unread(): boolean {
    return this.host.isUnread();
  }

  get hasClient(): boolean {
    return this.tmux.clients.length > 0;
  }

  get inFront(): boolean {
    return this.tmux.clients[0]?.pane === this.address.pane;
  }

  get attachCommand(): string[] {
    // `-E` leaves the session's environment as it is.
    return [...this.tmux.program, "attach-session", "-E", "-t", this.address.pane];
  }

  close(): void {
    this.#watcher?.close();
    this.tmux.remove(this);
  }

  beforeCapture(): void {
    this.printed = false;
  }

  captured(screen: LiveScreen): void {
    const last = this.#screen;
    this.#screen = screen;
    if (last?.text === screen.text && last.title === screen.title) return;
    if (last && this.#hearing === "untried") this.#hearing = "deaf";
    this.host.output();
  }

  viewed(viewed: boolean): void {
    this.host.viewed(viewed);
  }

  unreadable(): void {
    this.#screen = undefined;
    this.host.unreadable();
  }

  async refresh(): Promise<void> {
    await this.tmux.freshen(this, 0).catch(outOfReach);
  }

  async screen(): Promise<LiveScreen> {
    await this.tmux.freshen(this).catch(outOfReach);
    return this.#screen ?? { text: "", title: "", progress: "" };
  }

  async read(request: ReadRequest): Promise<string> {
    await this.screen();
    const output = await this.#run([captureCommand(request, this.address.pane)]);
    return capturedText(request, output.split("\n"));
  }

  setWorking(): void {
    // The gap between two polls is all the restraint that a spinner needs.
  }

  async onAlternateScreen(): Promise<boolean> {
    return (await this.#modes()).alternate_on;
  }

  sendText(text: string): Promise<void> {
    return this.#send("", () => text);
  }

  async type({ text = "", keys = [] }: Input): Promise<void> {
    const parsed = keys.map(parseKey);
    await this.#send(pasteable(text), (modes) => encodeKeys(parsed, modes.keypad_cursor_flag));
  }

  async focus(): Promise<boolean> {
    await this.refresh();
    const [client] = this.tmux.clients;
    if (!client) return false;
    await this.#run([["switch-client", "-E", "-c", client.name, "-t", this.address.pane]]);
    await this.refresh();
    return true;
  }

  #heard(): void {
    this.#hearing = "works";
    this.printed = true;
    this.tmux.heard();
  }

  #run(...call: Parameters<GuestTmux["run"]>): Promise<string> {
    return this.tmux.run(...call).catch(outOfReach);
  }

  /** Also makes sure that the pane is still the one in which the agent was found. */
  async #modes(): Promise<Modes> {
    const { pane, serverPid, panePid } = this.address;
    const format = `#{pid} #{pane_pid} ${FLAGS.map((flag) => `#{${flag}}`).join("")}`;
    const output = await this.#run([
      ["display", "-p", "-t", pane, format],
      // Named directly, this command would start a server where none answers.
      ["if-shell", "-F", "1", "list-commands paste-buffer"],
    ]);
    const digits = new RegExp(`^${serverPid} ${panePid} (\\d+)$`, "m").exec(output)?.[1];
    if (!digits) return outOfReach("the pane has gone");
    const flags = Object.fromEntries(FLAGS.map((flag, at) => [flag, digits[at] === "1"]));
    return { ...flags, pasteFlags: rawPasteFlags(output) } as Modes;
  }

  #send(pasted: string, pressed: (modes: Modes) => string): Promise<void> {
    return this.#inTurn(async () => {
      const [first, second] = [`nagi-${randomUUID()}`, `nagi-${randomUUID()}`];
      const filled: string[] = [];
      // Buffers are filled from standard input, since arguments are short and anyone can read them.
      const fill = (buffer: string): string[] => {
        filled.push(buffer);
        return ["load-buffer", "-b", buffer, "-"];
      };
      try {
        // This can take a while, so the checks come after it.
        if (pasted) await this.#run([fill(first)], pasted);
        const modes = await this.#modes();
        // In copy mode tmux would not mark a paste as one, and each of its lines would be submitted.
        if (modes.pane_in_mode || modes.pane_input_off) {
          const why = modes.pane_in_mode ? "is in copy mode or shows a menu" : "has its input off";
          throw new ApiError("agent_out_of_reach", `its tmux pane ${why}, so nothing was typed`);
        }
        await this.host.checkKeyboard();
        const keys = pressed(modes);
        // Unlike `send-keys`, a paste never reaches the other panes under `synchronize-panes`.
        const paste = ["paste-buffer", "-d", "-t", this.address.pane, ...modes.pasteFlags];
        const commands = [
          ...(keys ? [fill(second)] : []),
          ...(pasted ? [[...paste, "-p", "-b", first]] : []),
          ...(keys ? [[...paste, "-b", second]] : []),
        ];
        if (commands.length > 0) await this.#run(commands, keys);
      } catch (error) {
        // Only a paste deletes its buffer. A tmux that hangs must not hold up the refusal.
        void Promise.allSettled(filled.map((name) => this.#run([["delete-buffer", "-b", name]])));
        throw error;
      }
    });
  }
}

function outOfReach(cause: unknown): never {
  throw new ApiError("agent_out_of_reach", `cannot reach its tmux pane: ${messageOf(cause)}`);
}
