import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Environment } from "@nagi/core";
import { listenForReports, type ReceivedReport } from "@nagi/protocol";
import { expect } from "vitest";

/** How an agent runs a plugin that is an ES module built on `@nagi/core/plugin`. */
export interface PluginHost {
  /** The installed file. */
  path: string;
  /**
   * The body of an async function that plays the agent. It has the file's exports as `plugin`,
   * and returns the function that hands one event to them.
   */
  script: string;
  /** Load the plugin in a worker thread. Default: on the main thread. */
  worker?: boolean;
  /** The agent's command line. */
  args?: readonly string[];
  /** Replaces variables of the pane. With any set, reports are not waited for. */
  env?: Environment;
}

export interface PluginRun {
  /** What each event made the plugin report. */
  reports: ReceivedReport[][];
  /** All that the process printed. */
  output: string;
  exitCode: number | null;
}

const asUrl = (source: string): string =>
  JSON.stringify(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);

/** After each event it answers with the reporter's last `seq`, which tells what to wait for. */
function program({ path, script, worker }: PluginHost): string {
  const agent = `
    import { parentPort } from "node:worker_threads";
    const plugin = await import(${asUrl(readFileSync(path, "utf8"))});
    const handle = await (async () => { ${script} })();
    const port = parentPort ?? process;
    port.on("message", async ({ event, end }) => {
      if (end) return parentPort ? parentPort.close() : process.disconnect();
      await handle(event);
      const seq = globalThis[Symbol.for("nagi.reporter.seq")] ?? 0;
      parentPort ? parentPort.postMessage(seq) : process.send(seq);
    });`;
  if (!worker) return agent;
  return `
    import { Worker } from "node:worker_threads";
    const worker = new Worker(new URL(${asUrl(agent)}), { execArgv: [] });
    worker.on("message", (seq) => process.send(seq)).on("exit", () => process.disconnect());
    process.on("message", (message) => worker.postMessage(message));`;
}

/**
 * Runs an installed plugin in a process of its own, inside a pane with a recording socket.
 * Resolves once that process has handled every event and then ended unaided.
 */
export async function runPlugin(host: PluginHost, events: readonly unknown[]): Promise<PluginRun> {
  const received: ReceivedReport[] = [];
  let onReport = (): void => {};
  const listener = await listenForReports((report) => {
    received.push(report);
    onReport();
  });
  const child = spawn(process.execPath, ["--input-type=module", "-", ...(host.args ?? [])], {
    env: { ...listener.envFor("w1:p1"), ...host.env },
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  try {
    child.stdin?.end(program(host));
    const output = Promise.all([child.stdout, child.stderr].map((out) => (out ? text(out) : "")));
    const exited = once(child, "exit");
    const reports: ReceivedReport[][] = [];
    for (const event of events) {
      const before = received.length;
      child.send({ event });
      const [seq] = await Promise.race([once(child, "message"), exited.then(() => [])]);
      if (seq === undefined) expect.fail(`The plugin ended early: ${(await output).join("")}`);
      while (!host.env && (received.at(-1)?.params.seq ?? 0) < seq) {
        await new Promise<void>((resolve) => {
          onReport = resolve;
        });
      }
      reports.push(received.slice(before));
    }
    child.send({ end: true });
    const [exitCode] = await exited;
    return { reports, output: (await output).join(""), exitCode };
  } finally {
    child.kill();
    await listener.close();
  }
}

/**
 * Reports in a few words, for assertions: a state, `release`, or for a session its start source
 * and the last four characters of its id, as in `new:9106`.
 */
export function outline(reports: readonly ReceivedReport[]): string {
  return reports
    .map(({ method, params }) => {
      if (method === "pane.report_agent") return params.state;
      if (method === "pane.release_agent") return "release";
      return `${params.session_start_source}:${params.agent_session_id?.slice(-4)}`;
    })
    .join(" ");
}
