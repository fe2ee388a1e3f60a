import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { listenForReports, NagiClient } from "@nagi/protocol";
import which from "which";
import type { Integration } from "../definition.js";
import type { Environment } from "../environment.js";
import { isIntegrationError } from "../errors.js";
import { type ConfigLocation, variablesOf } from "../install/config-dir.js";
import { Draft } from "../install/draft.js";
import type { Finding } from "../schemas/results.js";
import type { ProbeCommand } from "./probe.js";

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

function probesOf(
  { probe, changes }: Integration,
  location: ConfigLocation,
  sample: { path: string; sessionId: string },
): ProbeCommand[] {
  const [main] = changes;
  if (probe) return [probe(sample)];
  const registered = (event: string): string[] => {
    try {
      return changes.flatMap((change) => change.registered?.(new Draft(location.dir), event) ?? []);
    } catch (error) {
      // The `config` check names a file that cannot be read.
      if (!isIntegrationError(error)) throw error;
      return [];
    }
  };
  return main.probes?.({ ...sample, registered }) ?? (main.probe ? [main.probe(sample)] : []);
}

/**
 * Fires a sample conversation through the installed file, in each way that the agent may run it.
 */
export async function checkDelivery(
  integration: Integration,
  path: string,
  location: ConfigLocation,
): Promise<Finding[]> {
  const sample = { path, sessionId: randomUUID() };
  let findings: Finding[] = [];
  for (const command of probesOf(integration, location, sample)) {
    findings = [await deliver(integration.id, command, sample, location)];
    if (findings[0]?.level !== "ok") break;
  }
  return findings;
}

/** Runs one probe, at a socket that only this call knows. */
async function deliver(
  id: string,
  command: ProbeCommand,
  { path, sessionId }: { path: string; sessionId: string },
  location: ConfigLocation,
): Promise<Finding> {
  const check = "delivery";
  const [program] = command.argv;
  const PATH = [location.env.PATH, "/usr/bin", "/bin"].filter(Boolean).join(":");
  if (!which.sync(program, { path: PATH, nothrow: true })) {
    return {
      check,
      level: "warning",
      message: `No sample event was fired, because that needs ${program}.`,
      fix: `Put ${program} on PATH, and run this again.`,
    };
  }
  let arrived = false;
  const host = await listenForReports(({ params }) => {
    arrived ||=
      params.pane_id === PANE_ID &&
      params.source === `nagi:${id}` &&
      Object.values(params).includes(sessionId);
  }).catch(() => undefined);
  if (!host) {
    return {
      check,
      level: "warning",
      message: `No sample event was fired, because no socket can be opened in ${tmpdir()}.`,
      fix: "Set TMPDIR to a writable folder with a short path, and run this again.",
    };
  }
  try {
    // Only what a pane adds: doctor may itself be run by an agent, whose markers would mute the hook.
    const complaint = await run(command, {
      ...host.envFor(PANE_ID),
      PATH,
      ...variablesOf(location),
      TMPDIR: dirname(host.socketPath),
      NAGI_NODE: process.execPath,
    });
    // On a busy machine a hook leaves before its report is read. Any answer to this comes after.
    await new NagiClient({ socketPath: host.socketPath }).request("ping", {}).catch(() => {});
    const fault = complaint ?? (arrived ? undefined : "no report arrived");
    if (!fault)
      return { check, level: "ok", message: "A sample session arrived at a test socket." };
    return {
      check,
      level: "error",
      message: `A sample event was fired through ${path}, and ${fault}.`,
      fix: `Run \`nagi integration install ${id}\` to set it up again.`,
    };
  } finally {
    await host.close();
  }
}
