import {
  type Authority,
  type ChangeReport,
  type FileOutcome,
  type IntegrationStatus,
  isIntegrationError,
} from "@nagi/core";

export type Verb = "install" | "uninstall";

/** Whether there is a hook or plugin of Nagi's, in whatever state. */
export function isInstalled(status: IntegrationStatus | undefined): boolean {
  return status !== undefined && status.state !== "not-installed" && !status.screenOnly;
}

/** `current (v6)`, `outdated (v3 < v7)`: scripts match on these words. */
export function describeState(status: IntegrationStatus): string {
  const { state, installedVersion, version, reason } = status;
  const installed = installedVersion === undefined ? "legacy" : `v${installedVersion}`;
  if (status.screenOnly) return "nothing to install";
  if (state === "not-installed") return "not installed";
  if (state === "current") return `current (${installed})`;
  if (state === "outdated" && !reason) return `outdated (${installed} < v${version})`;
  return `${state} (${reason})`;
}

function describeInstalled(id: string, { owned, label, path }: FileOutcome): string {
  if (!owned) return `ensured ${id} ${label} at ${path}`;
  return `installed ${id} integration ${label === "integration" ? "" : `${label} `}to ${path}`;
}

function describeRemoved(id: string, file: FileOutcome, kind: string): string {
  const { owned, label, path, before, after } = file;
  if (before === after) {
    return owned
      ? `no ${id} ${label} found at ${path}`
      : `no nagi ${id} ${kind} entries found in ${path}`;
  }
  return owned
    ? `removed ${id} ${label} at ${path}`
    : `removed nagi ${id} ${kind} entries from ${path}`;
}

/** A line for each file that an install or uninstall concerned, or only for those that it changed. */
export function describeFiles(
  verb: Verb,
  id: string,
  { files }: ChangeReport,
  changedOnly = false,
): string[] {
  const kind = files.find(({ owned }) => owned)?.label ?? "hook";
  const concerned = files.filter(({ owned, before, after }) =>
    changedOnly ? before !== after : owned || after !== undefined,
  );
  return verb === "install"
    ? concerned.map((file) => describeInstalled(id, file))
    : concerned.toReversed().map((file) => describeRemoved(id, file, kind));
}

/** The thing, the cause and the next step. */
export function describeFailure(verb: Verb, id: string, error: unknown): string {
  if (isIntegrationError(error)) {
    const fix = error.fix.replace("createDir: true", "--create-dir");
    return `Cannot ${verb} ${id}: ${error.message}. Nothing was changed. ${fix}`;
  }
  return `Cannot ${verb} ${id}: its adapter failed (${error instanceof Error ? error.message : error}).`;
}

/** Where an agent's state comes from, in the words of the `state_from` setting. */
export function stateFrom({ authority }: { authority: Authority }): string {
  return authority === "lifecycle" ? "integration" : "screen";
}
