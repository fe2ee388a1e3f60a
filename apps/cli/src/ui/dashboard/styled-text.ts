import { type Color, type Line, type Span, type Style, span } from "../text.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: it splits at escape sequences
const SEQUENCE = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x0e\x0f]/;

const SWITCHES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { color: undefined },
  49: { background: undefined },
};

/** Reads a pane's screen as `pane.read` gives it. Colours and styles are kept, and nothing else. */
export function readStyledText(text: string): Line[] {
  // Under tmux a style carries on from one row to the next.
  let style: Style = {};
  return text.split("\n").map((row) => {
    const spans: Span[] = [];
    for (const [index, part] of row.split(SEQUENCE).entries()) {
      if (index % 2 === 0 && part) spans.push(span(part.replaceAll("\t", " "), style));
      else if (index % 2 === 1 && part !== undefined) style = restyle(style, part);
    }
    return spans;
  });
}

function restyle(before: Style, parameters: string): Style {
  const codes = parameters.split(";").map((code) => Number.parseInt(code, 10) || 0);
  let style = before;
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, unit] = [Math.floor(code / 10), code % 10];
    const layer = tens === 3 || tens === 9 ? "color" : "background";
    if (code === 0) style = {};
    else if (code === 58) takeColor(codes);
    else if (code === 38 || code === 48) style = { ...style, [layer]: takeColor(codes) };
    else if ((tens === 3 || tens === 4) && unit < 8) style = { ...style, [layer]: unit };
    else if (tens === 9 || tens === 10) style = { ...style, [layer]: unit + 8 };
    else style = { ...style, ...SWITCHES[code] };
  }
  return style;
}

function takeColor(codes: number[]): Color | undefined {
  if (codes.shift() === 5) return codes.shift();
  return `#${Buffer.from(codes.splice(0, 3)).toString("hex")}`;
}
