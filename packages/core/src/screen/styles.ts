import type { Screen } from "./rule.js";

/** A palette index, or red, green and blue. */
type Colour = readonly number[];

export interface Style {
  dim?: boolean;
  inverse?: boolean;
  foreground?: Colour;
  background?: Colour;
}

/** A row's text, with a style for each of its UTF-16 units. */
export interface StyledRow {
  text: string;
  styles: Style[];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it reads escape sequences
const TOKEN = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[^\x1b]+/g;

/** The rows of `screen.styled`. A style lasts into the next row, as tmux writes it. */
export function styledRows({ styled = "" }: Screen): StyledRow[] {
  let style: Style = {};
  return styled.split("\n").map((source) => {
    const row: StyledRow = { text: "", styles: [] };
    for (const [token, parameters] of source.matchAll(TOKEN)) {
      if (parameters !== undefined) style = restyle(style, parameters);
      if (token.startsWith("\x1b")) continue;
      row.text += token.replaceAll("\u00A0", " ");
      while (row.styles.length < row.text.length) row.styles.push(style);
    }
    return row;
  });
}

/** The styles of some text, where it is lowest on the screen. */
export function stylesOf(text: string, rows: readonly StyledRow[]): Style[] | undefined {
  const row = rows.findLast((candidate) => candidate.text.includes(text));
  const start = row?.text.lastIndexOf(text) ?? 0;
  return row?.styles.slice(start, start + text.length);
}

/** Bright black, and the middling greys of the colour cube. */
const PALETTE_GREYS = [8, 59, 102, 145];

/** Dim, or in a colour that is too weak for ordinary text on a dark or a light background. */
export function isFaint({ dim, foreground = [] }: Style): boolean {
  const [index = 0] = foreground;
  const isGrey = PALETTE_GREYS.includes(index) || (index >= 239 && index <= 249);
  if (foreground.length === 1) return Boolean(dim) || isGrey;
  const isMiddling = (channel: number): boolean => channel >= 70 && channel <= 185;
  return Boolean(dim) || (foreground.length === 3 && foreground.every(isMiddling));
}

/** Equal for cells that are filled with the same colour. */
export function fillOf({ inverse, foreground, background }: Style = {}): string {
  return inverse ? `inverse ${foreground}` : String(background);
}

/** Whether three rows with text, one below another, take a background colour in the same column. */
export function hasFilledBlock(rows: readonly StyledRow[]): boolean {
  const edges = rows
    .filter(({ text }) => text.trim() !== "")
    .map(({ styles }) => styles.findIndex(({ background }) => background !== undefined));
  return edges.some((edge, at) => edge >= 0 && edges[at + 1] === edge && edges[at + 2] === edge);
}

function restyle(before: Style, parameters: string): Style {
  let style = { ...before };
  const codes = parameters.split(";").map((code) => Number(code));
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 0) style = {};
    else if (code === 2 || code === 22) style.dim = code === 2;
    else if (code === 7 || code === 27) style.inverse = code === 7;
    else if (code >= 30) {
      const colour = takeColour(code, codes);
      const decade = Math.floor(code / 10);
      if (decade === 3 || decade === 9) style.foreground = colour;
      if (decade === 4 || decade === 10) style.background = colour;
    }
  }
  return style;
}

/** The colour that a code sets. An extended colour uses up some of the codes that follow. */
function takeColour(code: number, following: number[]): Colour | undefined {
  const digit = code % 10;
  if (digit === 8) return following.splice(0, following.shift() === 5 ? 1 : 3);
  return digit === 9 ? undefined : [code >= 90 ? digit + 8 : digit];
}
