import type { HostInfo } from "@nagi/protocol/client";
import type { Key, Page, Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { clip, gap, type Line, span, spread, widthOf } from "../text.js";
import { KEY, MUTED, totals, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";
import type { RowList } from "./row-list.js";
import type { Row } from "./rows.js";

/** The totals of all rows, and the filter or its key. */
export function header(
  { paths }: Stage,
  rows: readonly Row[],
  filter: string,
  width: number,
): Line {
  const name = span(paths.session ? ` nagi · ${paths.session} ` : " nagi ", KEY);
  const words = filter ? span(` ${filter} `, { inverse: true }) : span(" find ", MUTED);
  const right = rows.length > 0 ? clip([span(" /", KEY), words], Math.floor(width / 3)) : [];
  const needs = rows.map(({ need }) => need);
  const counts = totals(needs, width - name.width - 1 - widthOf(right));
  return spread([name, gap(1), ...counts], right, width);
}

/** A line on the hosts that are not connected, which may have no row to say so. */
export function absentHosts(hosts: readonly HostInfo[], width: number): Line[] {
  const absent = hosts.filter(({ state }) => state !== "connected");
  if (absent.length === 0) return [];
  const states = absent.map(({ name, state }) => `${name}: ${state.replace("_", " ")}`);
  const why = absent.some(({ problem }) => problem) ? ". nagi host list says more." : "";
  return [clip([span(` ${states.join(", ")}${why}`, WARNING)], width)];
}

/** Narrows the list as the user types. `move` takes the arrows. */
export function filterDialog(list: RowList, move: (key: Key) => void): Dialog {
  const field = new TextField(list.filter);
  return {
    view: (width): Partial<Page> => ({
      footer: [[span(" / ", KEY), ...field.view(width - 4)]],
      hints: [
        ["↑↓", "select"],
        ["Enter", "keep"],
        ["Esc", "show all"],
      ],
    }),
    async press(key): Promise<boolean> {
      if (key.name === "up" || key.name === "down") move(key);
      else field.press(key);
      const words = key.name === "escape" ? "" : field.text.trim();
      if (words !== list.filter) list.filter = words;
      return key.name === "enter" || key.name === "escape";
    },
  };
}
