import { homedir } from "node:os";
import type { AgentStatus } from "@nagi/protocol/client";
import { colors, type Paint } from "../../output/colors.js";
import { printable } from "../../output/printable.js";
import { type Cell, formatTable } from "../../output/table.js";

const STATUS_PAINT: Record<AgentStatus, Paint> = {
  blocked: (text) => colors.bold(colors.red(text)),
  done: colors.green,
  working: colors.yellow,
  idle: String,
  unknown: colors.dim,
};

/** A column's title, and how to get its cell from a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell | undefined>;

/** Leaves out columns that are empty, and cuts lines at the terminal's edge. */
export function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  const used = Object.entries(columns).filter(([, cell]) => rows.some((row) => cell(row)));
  return formatTable(
    used.map(([title]) => title),
    rows.map((row) => used.map(([, cell]) => cell(row) ?? "")),
    process.stdout.columns || Infinity,
  );
}

/** One name and value a line; those with no value are left out. */
export function fields(values: Record<string, Cell | undefined>): string {
  const given = Object.entries(values).flatMap(([name, cell]) => (cell ? [{ name, cell }] : []));
  const width = Math.max(...given.map(({ name }) => name.length));
  const lines = given.map(({ name, cell }) => {
    const value = typeof cell === "string" ? printable(cell) : cell.paint(printable(cell.text));
    return `${colors.dim(name.padEnd(width))}  ${value}\n`;
  });
  return lines.join("");
}

/** A custom label stands beside the status and never hides it. */
export function statusCell(status: AgentStatus, label?: string): Cell {
  return { text: label ? `${status} (${label})` : status, paint: STATUS_PAINT[status] };
}

export function shortPath(path: string): string {
  const home = homedir();
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
