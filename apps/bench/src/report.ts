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
  if (!goal) return "";
  if (goal.kind === "under") return `under ${amount(goal.limit, unit)}`;
  return goal.kind === "faster" ? `${goal.limit}x faster` : `${goal.kind} ${goal.limit}x`;
}

function describeValue(row: Row): string {
  const { value, unit, baseline, goal } = row;
  const times = baseline && (goal?.kind === "faster" ? score(row) : value / baseline.value);
  const text = amount(value, unit) + (times === undefined ? "" : `, ${amount(times, "x")}`);
  return isMet(row) === false ? `**${text}**` : text;
}

/** One line for a measure on both engines. One that needs no engine stands under the first. */
function cells(name: string, rows: readonly Row[]): string[] {
  const on = (...engines: Row["engine"][]): string =>
    rows.filter(({ engine }) => engines.includes(engine)).map(describeValue)[0] ?? "";
  const goals = [...new Set(rows.map(describeGoal))].join("; ");
  return [name, on("embedded", undefined), on("tmux"), rows[0]?.baseline?.name ?? "", goals];
}

/** A Markdown table, padded so that it also reads in a terminal, and a count of the goals met. */
export function formatFigures(rows: readonly Row[]): string {
  const header = ["Measure", "Nagi", "On tmux", "Baseline", "Goal"];
  const body = [...new Set(rows.map(({ name }) => name))].map((name) =>
    cells(
      name,
      rows.filter((row) => row.name === name),
    ),
  );
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((line) => line[column]?.length ?? 0)),
  );
  const table = [header, widths.map((width) => "-".repeat(width)), ...body].map(
    (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`,
  );
  const goals = rows.filter(({ goal }) => goal);
  const met = goals.filter(isMet).length;
  return `${table.join("\n")}\n\nGoals met: ${met} of ${goals.length}. A figure that misses its goal is bold.\n`;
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
