import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeError, encodeResult, withJsonSeq } from "./encode.js";
import { ApiError } from "./errors.js";
import { type Line, LineSplitter } from "./lines.js";
import { parseRequest } from "./parse-request.js";
import { checkSocketPath } from "./paths.js";
import type { Report } from "./reports.js";
import type { Request } from "./schemas/methods.js";

const REPORT_METHODS: readonly string[] = [
  "pane.report_agent",
  "pane.report_agent_session",
  "pane.release_agent",
] satisfies Report["method"][];

/** A report as it arrived. `params.seq` is a `bigint`, which `JSON.stringify` writes as a string. */
export type ReceivedReport = Request<Report["method"]>;

export interface ReportListener {
  socketPath: string;
  /** The variables that make an agent report here. Add them to its environment. */
  envFor(paneId: string): Record<string, string>;
  /** Ends all connections and removes the socket. */
  close(): Promise<void>;
}

/**
 * A minimal host: it opens a private socket and hands over each valid report. Hooks race, so one
 * that a later report of its kind has overtaken is left out. There are no rules of authority here.
 * An exception in `onReport` is uncaught, as in any event handler.
 *
 * @example
 * const host = await listenForReports((report) => console.log(report.method, report.params));
 * spawn("agent", { env: { ...process.env, ...host.envFor("main") }, stdio: "inherit" });
 */
export async function listenForReports(
  onReport: (report: ReceivedReport) => void,
): Promise<ReportListener> {
  const isOvertaken = orderGuard();
  const sockets = new Set<Socket>();

  function answer(socket: Socket, line: Line): void {
    const report = readReport(line);
    if (report instanceof ApiError) {
      socket.write(encodeError("", report));
    } else if (isOvertaken(report)) {
      socket.write(encodeResult(report.id, { type: "ok", ignored: "a later report came first" }));
    } else {
      onReport(report);
      socket.write(encodeResult(report.id, { type: "ok" }));
    }
  }

  const server = createServer((socket) => {
    const lines = new LineSplitter();
    sockets.add(socket);
    socket
      .on("data", (chunk) => {
        for (const line of lines.push(chunk)) answer(socket, line);
      })
      // A hook may leave without reading its answer.
      .on("error", () => socket.destroy())
      .on("close", () => sockets.delete(socket));
  });

  const prefix = join(tmpdir(), "nagi-");
  checkSocketPath(join(`${prefix}XXXXXX`, "host.sock"));
  // mkdtemp makes the folder owner-only, which keeps other users from the socket.
  const folder = await mkdtemp(prefix);
  const socketPath = join(folder, "host.sock");
  await once(server.listen(socketPath), "listening");

  return {
    socketPath,
    envFor: (paneId) => ({
      NAGI_ENV: "1",
      NAGI_SOCKET_PATH: socketPath,
      NAGI_PANE_ID: paneId,
      // A host that itself runs in a Nagi pane must not pass on that server's drop folder.
      NAGI_DROP_DIR: "",
    }),
    async close(): Promise<void> {
      server.close();
      for (const socket of sockets) socket.destroy();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function readReport(line: Line): ReceivedReport | ApiError {
  try {
    const request = parseRequest(line);
    if (REPORT_METHODS.includes(request.method)) return withJsonSeq(request as ReceivedReport);
    return new ApiError("invalid_request", `this host takes only ${REPORT_METHODS.join(", ")}`);
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

/** Conversations and states are ordered apart: neither makes the other out of date. */
function orderGuard(): (report: ReceivedReport) => boolean {
  const latest = new Map<string, bigint>();
  return ({ method, params: { pane_id, source, seq } }) => {
    if (seq === undefined) return false;
    const key = JSON.stringify([pane_id, source, method === "pane.report_agent_session"]);
    if (seq <= (latest.get(key) ?? -1n)) return true;
    latest.set(key, seq);
    return false;
  };
}
