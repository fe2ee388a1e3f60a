import type {
  Engine,
  EngineHost,
  EnginePane,
  LiveScreen,
  SpawnRequest,
  Terminal,
} from "../engine.js";
import { paneNotFound } from "../engine-error.js";
import { encodeKeys, parseKey } from "../keys.js";

/** Above every real pid, so that no signal meant for one of these panes reaches a process. */
const FIRST_PID = 5_000_000;

type MemoryPane = EnginePane & { screen: LiveScreen; onInput?(text: string): void };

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
    const pane = { ...request, pid: this.#nextPid++, screen };
    this.panes.set(request.paneId, pane);
    return pane;
  }

  close = async (paneId: string): Promise<void> => void this.panes.delete(paneId);
  stop = async (): Promise<void> => this.panes.clear();
  focus = async (paneId: string): Promise<void> => void this.pane(paneId);
  attach: Engine["attach"] = async () => ({ kind: "command", argv: [] });

  terminal(paneId: string): Terminal {
    const sendText = async (text: string): Promise<void> => this.pane(paneId).onInput?.(text);
    return {
      read: async () => this.pane(paneId).screen.text,
      screen: async () => ({ ...this.pane(paneId).screen }),
      onAlternateScreen: async () => false,
      setWorking: () => undefined,
      sendText,
      type: async ({ text = "", keys = [] }) =>
        sendText(text + encodeKeys(keys.map(parseKey), false)),
    };
  }
}
