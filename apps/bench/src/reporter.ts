import { createConnection } from "node:net";
import { sessionIn } from "./server.js";

const ACCEPTED = '"result":{"type":"ok"}}\n';

/**
 * Sends a Kimi pane's reports, each of which changes its state. It does as little as a client
 * can, so that the server sets the pace.
 */
export class Reporter {
  state: "working" | "blocked" = "blocked";
  readonly #head: string;
  #seq = 0n;

  constructor(
    private readonly socketPath: string,
    readonly paneId: string,
  ) {
    const sender = `"source":"nagi:kimi","agent":"kimi","agent_session_id":"${sessionIn(paneId)}"`;
    this.#head = `{"id":"bench","method":"pane.report_agent","params":{"pane_id":"${paneId}",${sender}`;
  }

  /** Sends one report on a connection of its own, as hooks and plugins do. */
  send(): Promise<void> {
    // Epoch nanoseconds, as hooks send.
    const clock = BigInt(Date.now()) * 1_000_000n;
    if (clock > this.#seq) this.#seq = clock;
    this.state = this.state === "working" ? "blocked" : "working";
    return new Promise((resolve, reject) => {
      const socket = createConnection(this.socketPath).on("error", reject);
      socket.on("data", (chunk) => {
        socket.destroy();
        if (chunk.toString().endsWith(ACCEPTED)) resolve();
        else reject(new Error(`A report got ${chunk}`));
      });
      socket.write(`${this.#head},"state":"${this.state}","seq":${++this.#seq}}}\n`);
    });
  }
}
