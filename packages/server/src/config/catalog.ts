import type { IntegrationAdapter } from "@nagi/core";
import { loadScreenDetector, type ScreenDetector } from "@nagi/core/host";
import { ApiError } from "@nagi/protocol";
import type { KnownAgent } from "../model/tracked-state.js";
import { variableNames } from "../model/variables.js";
import type { Log } from "../support/log.js";
import { plainText } from "../support/plain-text.js";
import { messageOf } from "../support/server-error.js";
import type { Config } from "./schema.js";

export interface CatalogEntry {
  adapter: IntegrationAdapter;
  known: KnownAgent;
  detector: ScreenDetector;
}

type Sources = { config: Config; configDir: string; log: Log };

/** The agents that this server knows, with the user's settings and screen rules applied. */
export class Catalog {
  readonly adapters: readonly IntegrationAdapter[];
  readonly #byLabel: ReadonlyMap<string, CatalogEntry>;

  private constructor(entries: readonly CatalogEntry[]) {
    this.adapters = entries.map(({ adapter }) => adapter);
    // Ids come last, so that no alias can take one.
    this.#byLabel = new Map([
      ...entries.flatMap((entry) =>
        entry.adapter.aliases.map((alias) => [alias.toLowerCase(), entry] as const),
      ),
      ...entries.map((entry) => [entry.adapter.id, entry] as const),
    ]);
  }

  /** An adapter whose facts cannot be read is named in a warning and left out. */
  static async load(adapters: readonly IntegrationAdapter[], from: Sources): Promise<Catalog> {
    const { config, log } = from;
    const entries = await Promise.all(
      adapters.map((adapter) =>
        loadEntry(adapter, from).catch((error: unknown) => {
          const message = `Skipped the adapter ${adapter.id}: ${messageOf(error)}`;
          log.warn(`config:adapter:${adapter.id}`, message);
          return [];
        }),
      ),
    );
    for (const id of Object.keys(config.agents)) {
      if (!adapters.some((adapter) => adapter.id === id)) {
        log.warn(`config:agents:${id}`, `[agents.${id}] in config.toml names no known agent.`);
      }
    }
    return new Catalog(entries.flat());
  }

  /** Finds an agent by its id or an alias. */
  find(label: string | undefined): CatalogEntry | undefined {
    return label === undefined ? undefined : this.#byLabel.get(label.toLowerCase());
  }

  /** The agent that a report names. One with no adapter goes by its label. @throws ApiError */
  identify(given: string): { id: string; known: KnownAgent | undefined } {
    const label = plainText(given);
    if (label === "") throw new ApiError("invalid_agent", "agent must not be blank");
    const known = this.find(label)?.known;
    return { id: known?.id ?? label, known };
  }
}

async function loadEntry(adapter: IntegrationAdapter, from: Sources): Promise<CatalogEntry> {
  const { config, configDir, log } = from;
  const { id, process: facts, restore } = adapter;
  // These are read for every pane, where one bad adapter would stop all the others.
  const names = [
    ...adapter.aliases,
    ...facts.executables,
    ...(facts.names ?? []),
    ...(facts.scriptPaths ?? []),
    ...(facts.headless ?? []),
    ...(facts.childMarkers ?? []),
    ...Object.values(facts.paneEnv ?? {}),
    ...variableNames(restore),
    ...(restore.flags ?? []).flatMap(({ names, only = [] }) => [...names, ...only]),
    ...Object.keys(restore.keepFlags),
  ];
  if (names.some((name) => typeof name !== "string")) throw new Error("a name is not a string");

  const detector = await loadScreenDetector(adapter, configDir, (warning) =>
    log.warn(`config:rules:${id}`, warning),
  );
  const usual = adapter.authority === "lifecycle" ? "integration" : "screen";
  let author = config.agents[id]?.state_from ?? usual;
  if (author !== usual && author === "screen" && detector.rules.length === 0) {
    log.warn(
      `config:agents:${id}`,
      `[agents.${id}] state_from = "screen" is ignored: ${id} has no screen rules. Write some in agent-detection/${id}.toml.`,
    );
    author = usual;
  }
  const namesTranscript = restore.prefer === "id" && adapter.events?.transcriptPath !== undefined;
  const known = {
    id,
    author,
    prefer: restore.prefer,
    namesTranscript,
    switchSources: facts.switchSources,
  };
  return { adapter, known, detector };
}
