import { createConnection, type Socket } from "node:net";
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

  /** Reports on one connection, each after the last one's answer, while `more` says so. */
  send(more: () => boolean = () => false): Promise<void> {
    // Epoch nanoseconds, as hooks send.
    const clock = BigInt(Date.now()) * 1_000_000n;
    if (clock > this.#seq) this.#seq = clock;
    return new Promise((resolve, reject) => {
      const socket = createConnection(this.socketPath).on("error", reject);
      socket.on("data", (chunk) => {
        const answer = chunk.toString();
        if (!answer.endsWith(ACCEPTED)) socket.destroy(new Error(`A report got ${answer}`));
        else if (more()) this.#write(socket);
        else {
          socket.destroy();
          resolve();
        }
      });
      this.#write(socket);
    });
  }

  #write(socket: Socket): void {
    this.state = this.state === "working" ? "blocked" : "working";
    socket.write(`${this.#head},"state":"${this.state}","seq":${++this.#seq}}}\n`);
  }
}
