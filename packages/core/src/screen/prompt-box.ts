import { classifyScreen } from "./classify.js";
import type { PromptBoxFacts, PromptBoxState } from "./input.js";
import { contentOf, findPart, pattern } from "./part.js";
import type { Screen, ScreenRule } from "./rule.js";
import { hasFilledBlock, isFaint, styledRows, stylesOf } from "./styles.js";

/** Whether a prompt can be typed. A box under a dialog or a menu, as `rules` see them, is absent. */
export function readPromptBox(
  rules: readonly ScreenRule[],
  shapes: readonly PromptBoxFacts[],
  screen: Screen,
): PromptBoxState {
  const { state, modal, matchedRule } = classifyScreen(rules, screen);
  if (modal || state === "blocked" || (matchedRule && state === "unknown")) return "absent";
  for (const shape of shapes) {
    const found = findPart(shape, screen);
    if (found === undefined) continue;
    if (shape.floatingMenus && hasFilledBlock(styledRows(screen))) return "absent";
    const rows = contentOf(shape, found.drawn).flatMap((row) => row.trim() || []);
    return rows.length === 0 || isPlaceholder(shape, rows, screen) ? "empty" : "draft";
  }
  return "absent";
}

function isPlaceholder({ placeholder }: PromptBoxFacts, rows: string[], screen: Screen): boolean {
  if (placeholder === undefined || !pattern(placeholder).test(rows.join(" "))) return false;
  const styled = styledRows(screen);
  return rows.every((row) => {
    const styles = stylesOf(row, styled) ?? [];
    // An agent may draw its cursor on the first letter.
    const letters = styles.filter(({ inverse }, at) => row[at] !== " " && !(inverse && at === 0));
    return letters.length > 0 && letters.every(isFaint);
  });
}
