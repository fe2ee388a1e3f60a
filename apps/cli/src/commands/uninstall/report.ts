import { printable } from "../../output/printable.js";
import { nameOf } from "../integration/accounts.js";
import { shortPath } from "../views/layout.js";
import type { Removal } from "./integrations.js";
import type { OwnFiles } from "./own-files.js";
import type { Session } from "./servers.js";

/** What an uninstall will do, or what it did. */
export interface Report {
  /** Those in which something runs. */
  sessions: (Session & { error?: string })[];
  integrations: Removal[];
  /** Absent unless they are deleted. */
  files?: OwnFiles;
  /** Faults that belong to no server or integration. */
  faults: string[];
}

export function problemsOf({ sessions, integrations, faults }: Report): string[] {
  return [
    ...sessions.flatMap((each) =>
      each.error ? `Cannot stop ${titleOf(each)}. ${each.error}` : [],
    ),
    ...integrations.flatMap(({ error }) => error ?? []),
    ...faults,
  ];
}

function titleOf({ paths: { session } }: Session): string {
  return session === undefined ? "the default session" : `the session ${session}`;
}

function describeSession(session: Session): string[] {
  const { state, panes, agents = [] } = session;
  const count = panes === undefined ? "" : `, with ${panes} ${panes === 1 ? "pane" : "panes"}`;
  const detail = {
    hung: ", whose server does not answer and will be killed",
    crashed: ", whose panes still run without a server",
  };
  return [
    titleOf(session) + (state === "hung" || state === "crashed" ? detail[state] : count),
    ...agents.map(({ name, pane_id, status }) => `  ${name} (${pane_id}), ${status}`),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];
}

const toText = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join("");

export function describePlan(plan: Report): string {
  const { sessions, integrations, files } = plan;
  const removals = integrations
    .filter(({ error }) => !error)
    .map(({ account, files }) => `${nameOf(account)}: ${files.map(shortPath).join(", ")}`);
  return toText([
    ...section("Stop these, and all that runs in their panes:", sessions.flatMap(describeSession)),
    ...section("Undo these integrations:", removals),
    ...section("Delete Nagi's files:", files?.deleted.map(shortPath) ?? []),
    ...section("Keep your own files and links:", files?.kept.map(shortPath) ?? []),
    ...section("In the way of a complete uninstall:", problemsOf(plan)),
  ]);
}

export function describeOutcome({ sessions, integrations, files }: Report): string {
  return toText([
    ...sessions.filter(({ error }) => !error).map((each) => `Stopped ${titleOf(each)}.`),
    ...integrations
      .filter(({ error }) => !error)
      .flatMap(({ account, notes }) => [
        `Undid the integration of ${nameOf(account)}.`,
        ...notes.map((note) => `  ${note}`),
      ]),
    ...(files?.deleted.length ? ["Deleted Nagi's files."] : []),
  ]);
}

/** The fields of `--json`. */
export function toJson(report: Report): object {
  const { sessions, integrations, files } = report;
  return {
    servers: sessions.map(({ paths, ...rest }) => ({
      session: paths.session ?? "default",
      socket_path: paths.socketPath,
      ...rest,
    })),
    integrations: integrations.map(({ account: { adapter, profile }, ...rest }) => ({
      agent: adapter.id,
      profile,
      ...rest,
    })),
    files: files && { deleted: files.deleted, kept: files.kept },
    problems: problemsOf(report),
  };
}
