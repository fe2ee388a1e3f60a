import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expandHome } from "../../worktrees/place.js";

export function absolute(typed: string): string {
  return resolve(expandHome(typed));
}

/** Extends a path as far as the directories that start with it agree. */
export function completeDirectory(typed: string): string {
  if (typed === "~") return "~/";
  const parent = typed.slice(0, typed.lastIndexOf("/") + 1);
  const begun = typed.slice(parent.length);
  const folder = absolute(parent);
  try {
    const [first, ...others] = readdirSync(folder)
      .filter((name) => name.startsWith(begun) && (begun !== "" || !name.startsWith(".")))
      .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory());
    if (first === undefined) return typed;
    let shared = "";
    for (const character of `${first}/`) {
      if (!others.every((name) => name.startsWith(shared + character))) break;
      shared += character;
    }
    return parent + shared;
  } catch {
    return typed;
  }
}
