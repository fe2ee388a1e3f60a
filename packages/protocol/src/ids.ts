const DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";
const ID = new RegExp(`^w([${DIGITS}]{1,10})(?::([pt])([${DIGITS}]{1,10}))?$`);

/** Bijective base 32: there is no zero, so 32 is `0` and 33 is `11`. */
function encode(number: number): string {
  let text = "";
  for (let rest = number; rest > 0; rest = Math.floor((rest - 1) / DIGITS.length)) {
    text = DIGITS.charAt((rest - 1) % DIGITS.length) + text;
  }
  return text;
}

function decode(text: string): number {
  return [...text].reduce((sum, digit) => sum * DIGITS.length + DIGITS.indexOf(digit) + 1, 0);
}

/** `formatWorkspaceId(1)` is `w1`. Numbers count from 1. */
export function formatWorkspaceId(number: number): string {
  return `w${encode(number)}`;
}

/** `formatTabId("w1", 1)` is `w1:t1`. */
export function formatTabId(workspaceId: string, number: number): string {
  return `${workspaceId}:t${encode(number)}`;
}

/** `formatPaneId("w1", 10)` is `w1:pA`. */
export function formatPaneId(workspaceId: string, number: number): string {
  return `${workspaceId}:p${encode(number)}`;
}

/** The numbers in an id. `tab` or `pane` is set when the id names one. */
export interface ParsedId {
  workspace: number;
  tab?: number;
  pane?: number;
}

/** Reads a workspace, tab or pane id; `undefined` for any other text. */
export function parseId(id: string): ParsedId | undefined {
  const [, workspaceDigits, kind, digits] = ID.exec(id) ?? [];
  if (workspaceDigits === undefined) return undefined;
  const workspace = decode(workspaceDigits);
  if (digits === undefined) return { workspace };
  return kind === "p" ? { workspace, pane: decode(digits) } : { workspace, tab: decode(digits) };
}
