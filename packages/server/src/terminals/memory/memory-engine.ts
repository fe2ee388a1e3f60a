import type {
  Attachment,
  Engine,
  EngineHost,
  EnginePane,
  LiveScreen,
  SpawnRequest,
} from "../engine.js";
import { paneNotFound } from "../engine-error.js";
import { encodeKey, parseKey } from "../keys.js";

/** Above every real pid, so that no signal meant for one of these panes reaches a process. */
const FIRST_PID = 5_000_000;

export interface MemoryPane extends EnginePane {
  request: SpawnRequest;
  screen: LiveScreen;
  typed: string;
}

/** Terminals with no program in them. A test plays the program: it draws, and reads what was typed. */
export class MemoryEngine implements Engine {
  readonly kind = "embedded";
  readonly panes = new Map<string, MemoryPane>();
  host: EngineHost | undefined;
  #nextPid = FIRST_PID;

  pane(paneId: string): MemoryPane {
    const pane = this.panes.get(paneId);
    if (!pane) throw paneNotFound(paneId);
    return pane;
  }

  draw(paneId: string, screen: Partial<LiveScreen>): void {
    Object.assign(this.pane(paneId).screen, screen);
    this.host?.output(paneId);
  }

  async start(host: EngineHost): Promise<EnginePane[]> {
    this.host = host;
    return [];
  }

  async spawn(request: SpawnRequest): Promise<EnginePane> {
    const screen = { text: request.notice ?? "", title: "", progress: "" };
    const pane = { ...request, pid: this.#nextPid++, request, screen, typed: "" };
    this.panes.set(request.paneId, pane);
    return pane;
  }

  close = async (paneId: string): Promise<void> => void this.panes.delete(paneId);
  stop = async (): Promise<void> => this.panes.clear();
  read = async (paneId: string): Promise<string> => this.pane(paneId).screen.text;
  screen = async (paneId: string): Promise<LiveScreen> => ({ ...this.pane(paneId).screen });
  onAlternateScreen = async (): Promise<boolean> => false;
  focus = async (paneId: string): Promise<void> => void this.pane(paneId);
  attach = async (): Promise<Attachment> => ({ kind: "command", argv: [] });
  paste = (paneId: string, text: string): Promise<void> => this.sendText(paneId, text);

  async sendText(paneId: string, text: string): Promise<void> {
    this.pane(paneId).typed += text;
  }

  async sendKeys(paneId: string, keys: readonly string[]): Promise<void> {
    await this.sendText(paneId, keys.map((key) => encodeKey(parseKey(key), false)).join(""));
  }
}
