import type { Terminal } from "@xterm/headless";
import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { drawing, render } from "./picture.js";

const FRAME_MS = 250;
/** A screen that stands still for longer is cut to this. */
const LONGEST_MS = 3500;
/** The palette's last place, for pixels that stay as they were. */
const UNCHANGED = 255;

/** Films a terminal from now on. */
export class Recording {
  readonly #frames: { svg: string; ms: number }[] = [];
  readonly #timer: NodeJS.Timeout;

  /** @param caption Stands under each frame, until it is changed. */
  constructor(
    screen: Terminal,
    public caption: string,
  ) {
    this.#timer = setInterval(() => {
      const svg = drawing(screen, this.caption);
      const last = this.#frames.at(-1);
      if (last?.svg === svg) last.ms = Math.min(LONGEST_MS, last.ms + FRAME_MS);
      else this.#frames.push({ svg, ms: FRAME_MS });
    }, FRAME_MS);
  }

  /** Ends the film, and gives it as a GIF. */
  finish(): Uint8Array {
    clearInterval(this.#timer);
    const gif = GIFEncoder();
    let before: Buffer | undefined;
    for (const { svg, ms } of this.#frames) {
      const { pixels, width, height } = render(svg);
      const rgba = new Uint8Array(pixels);
      const palette = quantize(rgba, UNCHANGED);
      const places = applyPalette(rgba, palette).map((place, at) =>
        before?.readUInt32LE(4 * at) === pixels.readUInt32LE(4 * at) ? UNCHANGED : place,
      );
      gif.writeFrame(places, width, height, {
        palette: Array.from({ length: UNCHANGED + 1 }, (_, at) => palette[at] ?? [0, 0, 0]),
        delay: ms,
        transparent: true,
        transparentIndex: UNCHANGED,
        // The frame before stays, and shows through.
        dispose: 1,
      });
      before = pixels;
    }
    gif.finish();
    return gif.bytes();
  }
}
