import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createConnection, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { encodeResult, parseRequest, type Report, withJsonSeq } from "@nagi/protocol";
import { onTestFinished } from "vitest";

export interface RecordingSocket {
  socketPath: string;
  /** The variables of pane `w1:p1` of this host. */
  env: Record<string, string>;
  /** Everything received, in order. A request that breaks the protocol fails the test run. */
  reports: Report[];
  /** Resolves once all that was sent before the call is in `reports`. */
  settled(): Promise<void>;
}

/**
 * A host that records reports until the current test ends. It answers one request a connection.
 * With `hang`, it reads them and never answers.
 */
export async function recordingSocket({ hang = false } = {}): Promise<RecordingSocket> {
  const folder = mkdtempSync(join(tmpdir(), "nagi-"));
  const socketPath = join(folder, "s");
  const reports: Report[] = [];
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: hang }, (socket) => {
    sockets.add(socket);
    createInterface(socket)
      .on("error", () => socket.destroy())
      .once("line", (line) => {
        if (line === "") return void socket.end();
        const { id, method, params } = parseRequest(line);
        reports.push(withJsonSeq({ method, params } as Report));
        if (!hang) socket.end(encodeResult(id, { type: "ok" }));
      });
  });
  await once(server.listen(socketPath), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
    rmSync(folder, { recursive: true, force: true });
  });
  const env = { NAGI_ENV: "1", NAGI_SOCKET_PATH: socketPath, NAGI_PANE_ID: "w1:p1" };
  const settled = async (): Promise<void> => {
    // Connections are accepted in order, so ours comes after all that were waiting.
    await once(createConnection(socketPath).end("\n").resume(), "close");
  };
  return { socketPath, env, reports, settled };
}

/** Reports in a form that reads well in an assertion: `session <id>`, a state, or `release`. */
export function summarise(reports: readonly Report[]): string[] {
  return reports.map((report) => {
    if (report.method === "pane.report_agent") return report.params.state;
    if (report.method === "pane.release_agent") return "release";
    return `session ${report.params.agent_session_id ?? report.params.agent_session_path}`;
  });
}
