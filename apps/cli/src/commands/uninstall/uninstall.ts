import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { CliError, complain, messageOf, UsageError } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { findIntegrations, type Removal, removeIntegration } from "./integrations.js";
import { deleteOwnFiles, findOwnFiles } from "./own-files.js";
import { removalCommand } from "./package.js";
import { describeOutcome, describePlan, problemsOf, type Report, toJson } from "./report.js";
import { endSession, findSessions, refuseInPane, type Session, socketsOf } from "./servers.js";

interface UninstallOptions {
  yes?: boolean;
  purge?: boolean;
  json?: boolean;
  session?: string;
}

export async function uninstall({ yes, purge, json, session }: UninstallOptions): Promise<void> {
  if (session !== undefined) {
    throw new UsageError(
      "nagi uninstall acts on every session, so it takes no --session. To end one, use: nagi server stop --session NAME",
    );
  }
  const sessions = await findSessions();
  await refuseInPane(sessions);
  const faults: string[] = [];
  const plan: Report = {
    sessions: sessions.filter(isActive),
    integrations: await findIntegrations((fault) => faults.push(fault)),
    files: purge ? findOwnFiles(await socketsOf(sessions)) : undefined,
    faults,
  };
  const program = process.argv[1] as string;
  const command = removalCommand(program);
  const printReport = (status: string, report: Report): void =>
    printJson({ status, ...toJson(report), remove_package: command });

  const asks = !yes && process.stdin.isTTY && process.stderr.isTTY;
  const shown = describePlan(plan) || "No server is running, and no integration is installed.\n";
  // The plan goes where the question does, also when the output is piped.
  if (asks) process.stderr.write(shown);
  else if (!json) process.stdout.write(shown);
  if (!yes && !(asks && (isEmpty(plan) || (await confirm())))) {
    if (json) printReport("planned", plan);
    const hint = asks ? "" : " There is no terminal to ask on: pass --yes to go ahead.";
    throw new CliError(`Nothing was changed.${hint}`);
  }

  // A server may have started while the question was open.
  const outcome = await carryOut(plan, asks ? await findSessions() : sessions);
  const problems = problemsOf(outcome);
  if (json) printReport(problems.length === 0 ? "done" : "incomplete", outcome);
  else process.stdout.write(`\n${describeOutcome(outcome)}`);
  if (problems.length > 0) {
    for (const problem of problems) complain(problem);
    const kept =
      purge && !outcome.files ? " Its files were kept, since the next try needs them." : "";
    throw new CliError(`Nagi is not fully uninstalled.${kept} Mend the above, and run this again.`);
  }
  if (!json) process.stdout.write(lastSteps(program, command, purge));
}

const isActive = ({ state }: Session): boolean => state !== "stopped";

function isEmpty({ sessions, integrations, files }: Report): boolean {
  return sessions.length + integrations.length + (files?.entries.length ?? 0) === 0;
}

async function confirm(): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  lines.setPrompt("Go ahead? [y/N] ");
  lines.prompt();
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    // Ctrl+C or Ctrl+D.
    process.stderr.write("\n");
    return false;
  } finally {
    lines.close();
  }
}

/** Agents end first, so that none writes its config back afterwards. A failure stops only the purge. */
async function carryOut(plan: Report, sessions: readonly Session[]): Promise<Report> {
  const ended = await Promise.all(
    sessions.filter(isActive).map(async (each) => ({
      ...each,
      error: await endSession(each).then(() => undefined, messageOf),
    })),
  );
  const integrations: Removal[] = [];
  for (const { account } of plan.integrations) integrations.push(await removeIntegration(account));
  const outcome: Report = {
    sessions: ended,
    integrations,
    faults: plan.faults,
  };
  // The files say where the servers and the integrations are.
  if (!plan.files || problemsOf(outcome).length > 0) return outcome;
  const files = findOwnFiles(await socketsOf(sessions));
  return { ...outcome, files, faults: deleteOwnFiles(files) };
}

function lastSteps(program: string, command: string | undefined, purged = false): string {
  const lines = [
    ...(purged
      ? []
      : ["Settings, saved sessions and history stay. To delete them: nagi uninstall --purge"]),
    "If a start-up file of your shell runs nagi, as for completion, take that line out.",
    command
      ? `To remove the package: ${command}`
      : `To remove the package, use what installed it, or delete your clone. It runs from ${dirname(program)}`,
  ];
  return `${lines.map(printable).join("\n")}\n`;
}
