import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { availableParallelism, cpus, release, totalmem, type } from "node:os";
import { basename } from "node:path";
import { type Engine, type Figure, isMet, score, type Unit } from "./figure.js";
import { SYSTEM_PATH } from "./home.js";

export type Row = Figure & { engine?: Engine };

const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*?(?=<!-- \/figures -->)/;

function amount(value: number, unit: Unit | "x"): string {
  const digits = value.toLocaleString("en", { maximumSignificantDigits: 3 });
  return /^m/i.test(unit) ? `${digits} ${unit}` : `${digits}${unit}`;
}

function describeGoal({ goal, unit }: Figure): string {
  if (!goal) return "none";
  if (goal.kind === "under") return `under ${amount(goal.limit, unit)}`;
  return goal.kind === "faster" ? `${goal.limit}x faster` : `${goal.kind} ${goal.limit}x`;
}

function cells(row: Row): string[] {
  const { name, engine = "", value, unit, baseline, goal } = row;
  const ratio = `${amount(score(row), "x")}${goal?.kind === "faster" ? " faster" : ""}`;
  return [
    name,
    engine,
    amount(value, unit),
    baseline ? `${amount(baseline.value, unit)} (${baseline.name})` : "",
    baseline && goal?.kind !== "under" ? ratio : "",
    describeGoal(row),
    goal ? (isMet(row) ? "met" : "**missed**") : "",
  ];
}

/** A Markdown table, padded so that it also reads in a terminal, and a count of the goals met. */
export function formatFigures(rows: readonly Row[]): string {
  const header = ["Measure", "Engine", "Nagi", "Baseline", "Ratio", "Goal", "Verdict"];
  const body = rows.map(cells);
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((line) => line[column]?.length ?? 0)),
  );
  const table = [header, widths.map((width) => "-".repeat(width)), ...body].map(
    (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`,
  );
  const goals = rows.filter(({ goal }) => goal);
  const met = goals.filter(isMet).length;
  return `${table.join("\n")}\n\nGoals met: ${met} of ${goals.length}.\n`;
}

/** @param load The load average from before the run. */
export function describeMachine(load: number): string {
  const version = (program: string): string =>
    execFileSync(program, ["-V"], { env: { PATH: SYSTEM_PATH }, encoding: "utf8" }).trim();
  const programs = [
    `${type()} ${release().split("-")[0]}`,
    `Node ${process.versions.node}`,
    version("tmux"),
    version("python3"),
    `${basename(realpathSync("/bin/sh"))} as \`sh\``,
  ];
  const memory = Math.round(totalmem() / 2 ** 30);
  return (
    `Measured on ${availableParallelism()} cores (${cpus()[0]?.model}) with ${memory} GiB, ` +
    `at a load average of ${load.toFixed(1)} before the run.\n${programs.join(", ")}.\n`
  );
}

/** Replaces what stands between a page's `figures` markers. */
export function withFigures(page: string, figures: string): string {
  if (!FIGURES.test(page)) throw new Error("The page has no <!-- figures --> section");
  return page.replace(FIGURES, () => `\n${figures}\n`);
}
