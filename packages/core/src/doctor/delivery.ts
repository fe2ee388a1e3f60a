import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Environment, Finding, Probe, ProbeCommand } from "../adapter.js";
import type { Place } from "../install/config-dir.js";

const PROBE_TIMEOUT_MS = 15_000;
const PANE_ID = "doctor:p1";

/** Resolves with what an agent would hold against the hook, if anything. */
function run(command: ProbeCommand, env: Environment): Promise<string | undefined> {
  const [file, ...args] = command.argv;
  return new Promise((resolve) => {
    const child = execFile(
      file,
      args,
      { env: { ...env, ...command.env }, timeout: PROBE_TIMEOUT_MS, killSignal: "SIGKILL" },
      (error, stdout, stderr) => {
        const lastLine = stderr.trim().split("\n").at(-1);
        if (error?.killed) resolve("it did not finish");
        else if (error) resolve(`it failed (${lastLine || `${file}: ${error.code}`})`);
        else resolve(stdout ? "it printed text, which the agent may act on" : undefined);
      },
    );
    // A hook that exits early is judged by what it reported, not by the broken pipe.
    child.stdin?.on("error", () => {}).end(command.input);
  });
}

/** Fires a sample session through the installed file, at a socket that only this call knows. */
export async function checkDelivery(
  id: string,
  probe: Probe,
  path: string,
  place: Place,
): Promise<Finding> {
  const folder = await mkdtemp(join(tmpdir(), "nagi-"));
  const socketPath = join(folder, "s");
  const sessionId = randomUUID();
  let arrived = false;
  const server = createServer((socket) => {
    createInterface(socket)
      .on("error", () => socket.destroy())
      .on("line", (line) => {
        arrived ||= [sessionId, PANE_ID, `nagi:${id}`].every((part) => line.includes(`"${part}"`));
        socket.end('{"id":"","result":{"type":"ok"}}\n');
      });
  });
  try {
    await once(server.listen(socketPath), "listening");
    // Only what a pane adds: doctor may itself be run by an agent, whose markers would mute the hook.
    const complaint = await run(probe({ path, sessionId }), {
      PATH: [place.env.PATH, "/usr/bin", "/bin"].filter(Boolean).join(":"),
      HOME: place.home,
      TMPDIR: folder,
      NAGI_ENV: "1",
      NAGI_SOCKET_PATH: socketPath,
      NAGI_PANE_ID: PANE_ID,
      NAGI_NODE: process.execPath,
    });
    const fault = complaint ?? (arrived ? undefined : "no report arrived");
    if (!fault) {
      return {
        check: "delivery",
        level: "ok",
        message: "A sample session arrived at a test socket.",
      };
    }
    return {
      check: "delivery",
      level: "error",
      message: `A sample event was fired through ${path}, and ${fault}.`,
      fix: `Run \`nagi integration install ${id}\` to write the file again.`,
    };
  } finally {
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}
