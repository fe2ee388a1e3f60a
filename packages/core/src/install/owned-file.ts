import type { Probe, ProbeCommand } from "../doctor/probe.js";
import type { HookRunner } from "../hook/hook-runner.js";
import type { EventTable } from "../schemas/events.js";
import type { FileRole } from "../schemas/results.js";
import type { Change, Installation } from "./plan.js";

export interface OwnedFileOptions {
  /** Relative to the config directory. */
  path: string;
  /** The word for it in messages: `hook`, `plugin` or `extension`. */
  label: string;
  /** How its language starts a comment, for the marker lines. */
  comment: "#" | "//";
  /** The text below the marker. A leading `#!` line stays first, and makes the file executable. */
  source: string | ((installation: Installation) => string);
}

/** The conversation that doctor fires through the script installed at `path`. */
export interface HookSample {
  path: string;
  sessionId: string;
  /** The lines that run the script on an event, as the agent's files have them. */
  registered?: (event: string) => string[];
}

/** A file that is Nagi's alone. */
export interface OwnedFile extends Change {
  path: string;
  /** Set by a hook script. */
  events?: EventTable;
  runner?: HookRunner;
  probe?: Probe;
  /** As `probe`, once for each way in which the agent may run the script. */
  probes?: (sample: HookSample) => ProbeCommand[];
}

/** The integration version that an installed file declares. */
export function markedVersion(text: string): number | undefined {
  const [, version] = /^\s*(?:#|\/\/)\s*NAGI_INTEGRATION_VERSION=(\d+)/m.exec(text) ?? [];
  return version === undefined ? undefined : Number(version);
}

function withMarker(source: string, comment: string, { id, version }: Installation): string {
  const marker = [
    `Installed by Nagi. \`nagi integration install ${id}\` overwrites this file.`,
    `NAGI_INTEGRATION_ID=${id}`,
    `NAGI_INTEGRATION_VERSION=${version}`,
  ].map((line) => `${comment} ${line}\n`);
  return source.replace(/^(#!.*\n)?/, (shebang) => shebang + marker.join(""));
}

/** Writes a hook or plugin under Nagi's version marker, and deletes it on uninstall. */
export function ownedFile({ path, label, comment, source }: OwnedFileOptions): OwnedFile {
  const role: FileRole = { owned: true, label };
  return {
    path,
    install(plan, installation): void {
      const present = markedVersion(plan.read(path) ?? "");
      if (present !== undefined && present > installation.version) {
        plan.note(
          `${plan.resolve(path)} was marked v${present}, and is replaced by this release's v${installation.version}.`,
        );
      }
      const text = typeof source === "string" ? source : source(installation);
      plan.write(path, withMarker(text, comment, installation), {
        ...role,
        executable: text.startsWith("#!"),
      });
    },
    uninstall(plan): void {
      plan.write(path, undefined, role);
    },
  };
}
