import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type NagiPaths, resolvePaths } from "@nagi/protocol/client";

/** Integrations belong to no session, so one answer serves them all. */
function markerFile(): string {
  return join(resolvePaths({ session: "default" }).stateDir, "integrations-offered");
}

/** Whether to offer integrations: until it is answered, and only with something to offer. */
export async function hasOffer(): Promise<boolean> {
  if (existsSync(markerFile())) return false;
  const { isRecommended, loadEntries } = await import("./settings/entries.js");
  return (await loadEntries()).some(isRecommended);
}

/** What to type in the shell that an empty Nagi opens. */
export async function firstHint(paths: NagiPaths): Promise<string> {
  const [{ loadEntries }, { uiSettings }] = await Promise.all([
    import("./settings/entries.js"),
    import("./ui-settings.js"),
  ]);
  const agent = (await loadEntries()).find(({ found }) => found)?.adapter.process.executables[0];
  const start = agent
    ? `Type ${agent} to start an agent.`
    : "Start an agent here as you always do.";
  return `${start} To see them all, press ${(await uiSettings(paths)).prefix}, then a.`;
}

export function rememberOffer(): void {
  try {
    mkdirSync(dirname(markerFile()), { recursive: true, mode: 0o700 });
    writeFileSync(markerFile(), "");
  } catch {
    // The offer then comes again, which does no harm.
  }
}
