import { AGENT_STATUSES, ApiError, type ParsedParams } from "@nagi/protocol";
import { optionalLabel } from "../support/plain-text.js";

const SOURCE = /^[A-Za-z0-9:._-]{1,80}$/;
const TOKEN_NAME = /^[A-Za-z0-9_-]{1,32}$/;
const MAX_TTL_MS = 86_400_000;
const MAX_TOKENS_PER_REPORT = 16;
const MAX_TOKENS = 32;
const MAX_TOKEN_SOURCES = 32;
const MAX_SOURCES = 64;

export type MetadataReport = Omit<ParsedParams<"pane.report_metadata">, "pane_id">;

/** A text, and which write set it: across sources the newest wins. */
interface Stamped {
  text: string;
  write: number;
}

type Sequence = { seq: bigint; wroteTokens: boolean };

interface Presentation {
  agent?: string;
  appliesToSource?: string;
  title?: Stamped;
  displayAgent?: Stamped;
  stateLabels: Readonly<Record<string, Stamped>>;
  expiresAt?: number;
}

/** How a pane is presented. It has no bearing on state or conversation. */
export interface Metadata {
  writes: number;
  records: ReadonlyMap<string, Presentation>;
  tokens: ReadonlyMap<string, { text: string; expiresAt?: number }>;
  sequences: ReadonlyMap<string, Sequence>;
}

/** The wire fields of the metadata that applies at the moment. */
export interface VisibleMetadata {
  title?: string;
  display_agent?: string;
  state_labels?: Record<string, string>;
  tokens?: Record<string, string>;
}

export const NO_METADATA: Metadata = {
  writes: 0,
  records: new Map(),
  tokens: new Map(),
  sequences: new Map(),
};

/**
 * @returns The metadata after a report, or `undefined` if its `seq` is stale.
 * @throws ApiError, with nothing applied.
 */
export function applyMetadata(
  before: Metadata,
  report: MetadataReport,
  now: number,
): Metadata | undefined {
  const { presents, patches } = checkReport(report);
  const { source, seq } = report;
  const last = before.sequences.get(source);
  if (seq !== undefined && last && seq <= last.seq) return undefined;

  const expiresAt = report.ttl_ms === undefined ? undefined : now + report.ttl_ms;
  const after = { ...expireMetadata(before, now), writes: before.writes + 1 };
  const patch = Object.entries(report.tokens ?? {});
  if (patch.length > 0) {
    const tokens = new Map(after.tokens);
    for (const [name, value] of patch) {
      const text = optionalLabel(value ?? undefined);
      if (text === undefined) tokens.delete(name);
      else tokens.set(name, { text, expiresAt });
    }
    if (tokens.size > MAX_TOKENS) {
      throw new ApiError("metadata_token_limit", `a pane may have ${MAX_TOKENS} tokens at most`);
    }
    after.tokens = tokens;
  }
  if (seq !== undefined) {
    const wroteTokens = patch.length > 0 || (last?.wroteTokens ?? false);
    after.sequences = bounded(new Map(after.sequences).set(source, { seq, wroteTokens }));
  }
  if (presents) {
    const base = patches ? after.records.get(source) : undefined;
    const record = present(base, report, after.writes, expiresAt);
    const others = [...after.records].filter(([other]) => other !== source);
    after.records = new Map([...others.slice(1 - MAX_SOURCES), [source, record]]);
  }
  return after;
}

function checkReport(report: MetadataReport): { presents: boolean; patches: boolean } {
  if (!SOURCE.test(report.source)) {
    throw new ApiError("invalid_metadata_source", "source must be 1 to 80 letters, digits or :._-");
  }
  if (report.ttl_ms !== undefined && (report.ttl_ms < 1 || report.ttl_ms > MAX_TTL_MS)) {
    throw new ApiError("invalid_metadata_ttl", `ttl_ms must be from 1 to ${MAX_TTL_MS}`);
  }
  const tokens = Object.keys(report.tokens ?? {});
  if (tokens.length > MAX_TOKENS_PER_REPORT || !tokens.every((name) => TOKEN_NAME.test(name))) {
    throw new ApiError(
      "invalid_metadata_token",
      `a report may have ${MAX_TOKENS_PER_REPORT} tokens, each named by 1 to 32 letters, digits or _-`,
    );
  }
  const labels = Object.keys(report.state_labels ?? {});
  if (!labels.every((label) => AGENT_STATUSES.some((status) => status === label))) {
    throw new ApiError("invalid_state_label", `a label is for one of ${AGENT_STATUSES.join(", ")}`);
  }
  const fields = [
    { set: report.title !== undefined, clear: report.clear_title },
    { set: report.display_agent !== undefined, clear: report.clear_display_agent },
    { set: labels.length > 0, clear: report.clear_state_labels },
  ];
  if (fields.some(({ set, clear }) => set && clear)) {
    throw new ApiError("invalid_metadata_request", "a field cannot be both set and cleared");
  }
  const presents = fields.some(({ set, clear }) => set || clear);
  if (!presents && tokens.length === 0) {
    throw new ApiError("invalid_metadata_request", "there is no field to set or clear");
  }
  return { presents, patches: fields.some(({ clear }) => clear) };
}

function bounded(after: Map<string, Sequence>): Metadata["sequences"] {
  if ([...after.values()].filter((entry) => entry.wroteTokens).length > MAX_TOKEN_SOURCES) {
    throw new ApiError(
      "metadata_sequence_source_limit",
      `${MAX_TOKEN_SOURCES} sources at most may send a pane tokens with a seq`,
    );
  }
  if (after.size > MAX_SOURCES) {
    const oldest = [...after].find(([, entry]) => !entry.wroteTokens);
    if (oldest) after.delete(oldest[0]);
  }
  return after;
}

function present(
  base: Presentation | undefined,
  report: MetadataReport,
  write: number,
  expiresAt: number | undefined,
): Presentation {
  const stamp = (value: string | undefined): Stamped | undefined => {
    const text = optionalLabel(value);
    return text === undefined ? undefined : { text, write };
  };
  const stateLabels = report.clear_state_labels ? {} : { ...base?.stateLabels };
  for (const [status, value] of Object.entries(report.state_labels ?? {})) {
    const label = stamp(value);
    if (label) stateLabels[status] = label;
  }
  return {
    agent: report.agent ?? base?.agent,
    appliesToSource: report.applies_to_source ?? base?.appliesToSource,
    title: report.clear_title ? undefined : (stamp(report.title) ?? base?.title),
    displayAgent: report.clear_display_agent
      ? undefined
      : (stamp(report.display_agent) ?? base?.displayAgent),
    stateLabels,
    expiresAt: expiresAt ?? base?.expiresAt,
  };
}

/** When the next record or token runs out. */
export function nextExpiry({ records, tokens }: Metadata): number {
  const all = [...records.values(), ...tokens.values()];
  return Math.min(...all.map(({ expiresAt = Infinity }) => expiresAt));
}

export function expireMetadata(metadata: Metadata, now: number): Metadata {
  if (nextExpiry(metadata) > now) return metadata;
  const lasts = ([, { expiresAt }]: [string, { expiresAt?: number }]): boolean =>
    expiresAt === undefined || expiresAt > now;
  return {
    ...metadata,
    records: new Map([...metadata.records].filter(lasts)),
    tokens: new Map([...metadata.tokens].filter(lasts)),
  };
}

/** Guards are checked here and not on arrival, so that a record can hide and return. */
export function visibleMetadata(
  { records, tokens }: Metadata,
  agent: string | undefined,
  sources: readonly (string | undefined)[],
): VisibleMetadata {
  const applying = [...records.values()].filter(
    (record) =>
      (record.agent === undefined || record.agent === agent) &&
      (record.appliesToSource === undefined || sources.includes(record.appliesToSource)),
  );
  const newest = (pick: (record: Presentation) => Stamped | undefined): string | undefined =>
    applying.flatMap((record) => pick(record) ?? []).sort((a, b) => b.write - a.write)[0]?.text;
  const labels = AGENT_STATUSES.flatMap((status) => {
    const text = newest((record) => record.stateLabels[status]);
    return text === undefined ? [] : [[status, text] as const];
  });
  const texts = [...tokens].map(([name, { text }]) => [name, text] as const);
  return {
    title: newest((record) => record.title),
    display_agent: newest((record) => record.displayAgent),
    state_labels: labels.length > 0 ? Object.fromEntries(labels) : undefined,
    tokens: texts.length > 0 ? Object.fromEntries(texts) : undefined,
  };
}
