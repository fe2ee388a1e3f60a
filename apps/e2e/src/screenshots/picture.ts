import { type RenderedImage, Resvg } from "@resvg/resvg-js";
import type { IBufferCell, Terminal } from "@xterm/headless";

const FONT = "DejaVu Sans Mono, Menlo, monospace";
const CELL = { width: 12, height: 24, baseline: 18, fontSize: 20 };
const MARGIN = 20;
const CAPTION_HEIGHT = 52;
const FOREGROUND = "#d6d9df";
const BACKGROUND = "#16181d";
const BASIC = "282c34 e06c75 98c379 e5c07b 61afef c678dd 56b6c2 d6d9df".split(" ");
const BRIGHT = "6b7280 ff7b86 b1e18b efd08a 7cc3ff dc93f5 6fd2de ffffff".split(" ");

/** Shapes that must join their neighbours, which a font's glyphs do not: x, y, width, height. */
const SHAPES: Record<string, readonly (readonly number[])[]> = {
  "─": [[0, 11, 12, 2]],
  "│": [[5, 0, 2, 24]],
  "▌": [[0, 0, 6, 24]],
  "▐": [[6, 0, 6, 24]],
  "█": [[0, 0, 12, 24]],
};

function paletteColor(index: number): string {
  if (index < 16) return `#${[...BASIC, ...BRIGHT][index]}`;
  const level = (step: number): number => (step % 6 === 0 ? 0 : 55 + 40 * (step % 6));
  const channels =
    index >= 232
      ? Array<number>(3).fill(8 + 10 * (index - 232))
      : [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit)));
  return `#${Buffer.from(channels).toString("hex")}`;
}

function colorsOf(cell: IBufferCell): [string, string] {
  const color = (value: number, isRgb: boolean): string =>
    isRgb ? `#${value.toString(16).padStart(6, "0")}` : paletteColor(value);
  const text = cell.isFgDefault() ? FOREGROUND : color(cell.getFgColor(), cell.isFgRGB());
  const ground = cell.isBgDefault() ? BACKGROUND : color(cell.getBgColor(), cell.isBgRGB());
  return cell.isInverse() ? [ground, text] : [text, ground];
}

function drawCell(cell: IBufferCell, x: number, y: number): { ground: string; glyph: string } {
  const [fill, ground] = colorsOf(cell);
  const box = ([left = 0, top = 0, width, height]: readonly number[], color: string): string =>
    `<rect x="${x + left}" y="${y + top}" width="${width}" height="${height}" fill="${color}"/>`;
  const characters = cell.getChars().trim();
  const escaped = characters.replace(/[<&]/g, (each) => `&#${each.charCodeAt(0)};`);
  const style = [
    cell.isBold() ? 'font-weight="bold"' : "",
    cell.isItalic() ? 'font-style="oblique"' : "",
    cell.isDim() ? 'opacity="0.6"' : "",
  ].join(" ");
  const text = `<text x="${x}" y="${y + CELL.baseline}" fill="${fill}" ${style}>${escaped}</text>`;
  return {
    ground:
      ground === BACKGROUND ? "" : box([0, 0, CELL.width * cell.getWidth(), CELL.height], ground),
    glyph: SHAPES[characters]?.map((shape) => box(shape, fill)).join("") ?? (characters && text),
  };
}

/** An SVG of what the terminal shows, cell for cell. A caption gets a band below it. */
export function drawing({ buffer: { active }, cols, rows }: Terminal, caption?: string): string {
  const cells = Array.from({ length: cols * rows }, (_, index) => {
    const [column, row] = [index % cols, Math.floor(index / cols)];
    const cell = active.getLine(active.baseY + row)?.getCell(column);
    return cell ? drawCell(cell, MARGIN + column * CELL.width, MARGIN + row * CELL.height) : [];
  }).flat();
  const [width, height] = [2 * MARGIN + cols * CELL.width, 2 * MARGIN + rows * CELL.height];
  const size = `width="${width}" height="${height + (caption ? CAPTION_HEIGHT : 0)}"`;
  const band = [
    `<rect y="${height}" width="${width}" height="${CAPTION_HEIGHT}" fill="${FOREGROUND}"/>`,
    `<text x="${width / 2}" y="${height + 34}" text-anchor="middle" font-size="24" font-weight="bold" fill="${BACKGROUND}">${caption}</text>`,
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${FONT}" font-size="${CELL.fontSize}">`,
    `<rect ${size} rx="${caption ? 0 : 14}" fill="${BACKGROUND}"/>`,
    ...cells.map(({ ground }) => ground),
    ...cells.map(({ glyph }) => glyph),
    ...(caption ? band : []),
    "</svg>",
  ].join("");
}

export function render(svg: string): RenderedImage {
  return new Resvg(svg).render();
}
