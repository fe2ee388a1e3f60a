// The hook script's way out when the host has no drop folder. The script runs this with `node -e`.
import { createConnection } from "node:net";
import type { Report } from "@nagi/protocol";
import type { EventTable } from "../schemas/events.js";
import { reportsState } from "./event-table.js";
import { type Recorded, record } from "./journal.js";
import { advance, toReports } from "./memory.js";
import { type HookEvent, readEvent } from "./read-event.js";

const INPUT_SILENCE_MS = 1000;
/** An event makes two reports at most, so a hung server costs under a second. */
const REPLY_TIMEOUT_MS = 300;
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Reads standard input to its end, or until an agent that keeps it open has gone quiet. */
function readInput(): Promise<string> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (): void => resolve(Buffer.concat(chunks).toString());
    // Input that came while this process was not scheduled is read before the immediate runs.
    const silence = setTimeout(() => {
      const bytesBefore = bytes;
      setImmediate(() => bytes === bytesBefore && finish());
    }, INPUT_SILENCE_MS);
    process.stdin
      .on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
        silence.refresh();
      })
      .on("end", finish)
      .on("error", finish);
  });
}

function send(socketPath: string, { method, params }: Report): Promise<void> {
  const { seq, ...rest } = params;
  const head = JSON.stringify({ id: `${params.source}:${seq}`, method, params: rest });
  // JSON.stringify refuses a bigint, and a number would lose the last digits.
  const line = `${head.slice(0, -"}}".length)},"seq":${seq}}}\n`;
  return new Promise((resolve) => {
    const socket = createConnection({ path: socketPath });
    socket.write(line, () => setTimeout(resolve, REPLY_TIMEOUT_MS));
    for (const ending of ["data", "error", "close"]) socket.on(ending, () => resolve());
  });
}

async function recall(table: EventTable, event: HookEvent, pane: string): Promise<Recorded> {
  // Events can start closer together than Node takes to boot, so order them by their start.
  const startedAt = Math.round(performance.timeOrigin * 1000);
  if (reportsState(table)) {
    try {
      const { createHash } = await import("node:crypto");
      return record(createHash("sha256").update(pane).digest("hex").slice(0, 32), event, startedAt);
    } catch {
      // With no usable temp folder, the event alone is still the best evidence there is.
    }
  }
  return { outcome: advance([], event)[1], seq: BigInt(startedAt) * 1000n };
}

const [agent = "", tableJson = ""] = process.argv.slice(1);
const { NAGI_SOCKET_PATH: socketPath = "", NAGI_PANE_ID: paneId = "" } = process.env;
const table: EventTable = JSON.parse(tableJson);
const event = readEvent(table, await readInput(), process.env);
if (event) {
  const { outcome, seq } = await recall(table, event, `${socketPath}\0${paneId}\0${agent}`);
  const sender = { pane_id: paneId, source: `nagi:${agent}`, agent, seq };
  for (const report of toReports(outcome, sender)) await send(socketPath, report);
}
process.exit(0);
