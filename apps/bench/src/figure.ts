export type Engine = "embedded" | "tmux";

export type Unit = "ms" | "/s" | "MB" | "MB/s" | "%";

/** `limit` is a multiple of the baseline for the first three kinds, and in the unit for `under`. */
export interface Goal {
  kind: "at most" | "at least" | "faster" | "under";
  limit: number;
}

/** One row of the results. */
export interface Figure {
  name: string;
  unit: Unit;
  value: number;
  /** A goal that is a multiple needs one. */
  baseline?: { name: string; value: number };
  /** Absent from a figure that is only for information. */
  goal?: Goal;
}

export interface Settings {
  /** Scales a full run's number of samples down for `--quick`. */
  count(full: number): number;
}

/** A measure that needs a server runs once for each engine. */
export type Measure =
  | { perEngine(engine: Engine, settings: Settings): Promise<Figure[]> }
  | { once(settings: Settings): Promise<Figure[]> };

/** The number that the goal's limit applies to. */
export function score({ value, baseline, goal }: Figure): number {
  if (!baseline || goal?.kind === "under") return value;
  return goal?.kind === "faster" ? baseline.value / value : value / baseline.value;
}

export function isMet(figure: Figure): boolean | undefined {
  const { goal } = figure;
  if (!goal) return undefined;
  if (goal.kind === "under") return score(figure) < goal.limit;
  return goal.kind === "at most" ? score(figure) <= goal.limit : score(figure) >= goal.limit;
}
