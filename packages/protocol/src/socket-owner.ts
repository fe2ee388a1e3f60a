import { execFile } from "node:child_process";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

// A hung server's backlog fills up. Linux then answers `EAGAIN`, but macOS `ECONNREFUSED`, as if no
// server ran. So there a server keeps its pid in a file beside its socket.

const PS_TIMEOUT_MS = 3000;

function pidFileOf(socketPath: string): string | undefined {
  return process.platform === "linux" ? undefined : `${socketPath}.pid`;
}

/** Notes that this process listens on the socket, or that it no longer does. */
export function markSocketOwner(socketPath: string, listening: boolean): void {
  const file = pidFileOf(socketPath);
  if (file && listening) writeFileSync(file, String(process.pid), { mode: 0o600 });
  else if (file) rmSync(file, { force: true });
}

/** The pid of the server that is still alive behind a socket which refuses connections, if any. */
export async function findSocketOwner(socketPath: string): Promise<number | undefined> {
  const file = pidFileOf(socketPath);
  if (!file) return undefined;
  try {
    const pid = Number(readFileSync(file, "utf8"));
    const writtenAt = statSync(file).mtimeMs;
    if (!(pid > 0)) return undefined;
    process.kill(pid, 0);
    // A process that started after the file was written has only been given the same pid.
    return (await startOf(pid)) <= writtenAt ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** When a process started, in epoch milliseconds. `NaN` if it has ended, and 0 if `ps` hangs. */
function startOf(pid: number): Promise<number> {
  const args = ["-x", "-p", String(pid), "-o", "pid=,stat=,lstart="];
  const row = new RegExp(`^ *${pid} +[^Z ]\\S* +(.+)$`, "m");
  return new Promise((resolve) => {
    execFile("/bin/ps", args, { env: { TZ: "UTC0" }, timeout: PS_TIMEOUT_MS }, (error, output) => {
      resolve(error?.killed ? 0 : Date.parse(`${row.exec(output)?.[1]} UTC`));
    });
  });
}
