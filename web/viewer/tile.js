// One square of terrain. It is computed a little at a time, because a wide view of fine noise needs many hashes.

/** @import { Camera } from "./camera.js" */
/** @import { Cells } from "./cells.js" */
/** @import { Colouring, Rect } from "../generated/types.js" */
import { KIND_SHIFT, NO_TERRAIN } from "./cells.js";
import { contextOf, make } from "./dom.js";

/** A tile's side, in pixels. */
export const TILE = 128;
/** Codes are read for one more pixel on every side, to find the spawn band's edge. */
const STRIDE = TILE + 2;
/** To find out what the legend must list, one pixel in this many is sampled along each axis. */
const LEGEND_STEP = 4;

/** @typedef {{palette: Int32Array, pattern: Uint8Array, patternSide: number}} Look */

/** @type {(value: number, modulus: number) => number} */
const wrapped = (value, modulus) => ((value % modulus) + modulus) % modulus;

export class Tile {
  /**
   * @param {number} x Its western edge.
   * @param {number} y Its southern edge.
   * @param {number} step How many cells a pixel spans. It is a power of two, and may be less than one.
   */
  constructor(x, y, step) {
    this.x = x;
    this.y = y;
    this.step = step;
    /** The code of the cell under each pixel, row by row from the top. */
    this.codes = new Uint16Array(STRIDE * STRIDE).fill(NO_TERRAIN);
    this.codesRead = 0;
    /** @type {HTMLCanvasElement | null} Pixels that are not computed yet are transparent. */
    this.canvas = null;
    /** @type {Look | null} The colours that the canvas was painted with. Null until every pixel is computed. */
    this.look = null;
    /** Which parts of the tile were scanned when it was last painted. */
    this.contents = "";
  }

  /** @type {(cells: Cells, colouring: Colouring, deadline: number) => void} */
  read(cells, colouring, deadline) {
    while (this.codesRead < this.codes.length) {
      const row = Math.floor(this.codesRead / STRIDE);
      const column = this.codesRead % STRIDE;
      const gradientsFetched = cells.gradientsFetched;
      const x = Math.floor(this.x + (column - 0.5) * this.step);
      const y = Math.floor(this.y + (TILE - row + 0.5) * this.step);
      this.codes[this.codesRead++] = cells.codeAt(x, y, colouring);
      // Reading the clock costs more than most pixels do. So the clock is read once in each row, and after a pixel that
      // needed a hash, which can take a millisecond.
      if ((column === 0 || cells.gradientsFetched > gradientsFetched) && performance.now() >= deadline) return;
    }
  }

  /**
   * Sets the flag `unscanned` on every pixel outside the scanned rectangles.
   * @type {(scanned: Rect[], unscanned: number) => void}
   */
  markScanned(scanned, unscanned) {
    const { x, y, step, codes } = this;
    for (let index = 0; index < codes.length; index++) codes[index] |= unscanned;
    const pixelsBefore = (/** @type {number} */ offset) => Math.max(0, Math.min(TILE, Math.ceil(offset / step - 0.5)));
    for (const [x0, y0, x1, y1] of scanned) {
      const [first, end] = [pixelsBefore(x0 - x), pixelsBefore(x1 - x)];
      for (let row = TILE - pixelsBefore(y1 - y); row < TILE - pixelsBefore(y0 - y); row++) {
        const start = (row + 1) * STRIDE + 1;
        for (let index = start + first; index < start + end; index++) {
          if (codes[index] !== NO_TERRAIN) codes[index] &= ~unscanned;
        }
      }
    }
  }

  /** @type {(cells: Cells, look: Look) => void} */
  paint(cells, look) {
    const side = TILE * this.step;
    const scanned = cells.scannedIn([this.x, this.y, this.x + side, this.y + side]);
    // A scan changes few tiles at a time, so most tiles need no painting.
    const contents = `${cells.scanned !== null} ${scanned}`;
    if (this.look && contents === this.contents) {
      this.look = look;
      return;
    }
    this.contents = contents;
    this.markScanned(scanned, cells.flags.unscanned);
    const { codes } = this;
    const { palette, pattern, patternSide } = look;
    const { inBand, onBandEdge } = cells.flags;
    const image = new ImageData(TILE, TILE);
    const pixels = new Int32Array(image.data.buffer);
    // The hatching must line up from one tile to the next.
    const patternLeft = wrapped(this.x / this.step, patternSide);
    const patternTop = wrapped(-this.y / this.step - TILE, patternSide);
    for (let row = 0; row < TILE; row++) {
      const patternRow = ((patternTop + row) % patternSide) * patternSide;
      for (let column = 0; column < TILE; column++) {
        const index = (row + 1) * STRIDE + column + 1;
        let code = codes[index];
        if (code === NO_TERRAIN) continue;
        const around = codes[index - 1] & codes[index + 1] & codes[index - STRIDE] & codes[index + STRIDE];
        if (code & inBand & ~around) code |= onBandEdge;
        pixels[row * TILE + column] = palette[code | pattern[patternRow + ((patternLeft + column) % patternSide)]];
      }
    }
    this.canvas ??= make("canvas", { width: TILE, height: TILE });
    contextOf(this.canvas).putImageData(image, 0, 0);
    if (this.codesRead === codes.length) this.look = look;
  }

  /** @type {(camera: Camera) => number[]} Its left, top, right and bottom on the screen. */
  edges(camera) {
    const side = TILE * this.step;
    return [
      ...camera.pointOf([this.x - 0.5, this.y + side - 0.5]),
      ...camera.pointOf([this.x + side - 0.5, this.y - 0.5]),
    ];
  }

  /** @type {(context: CanvasRenderingContext2D, camera: Camera) => void} The context is in device pixels. */
  draw(context, camera) {
    const ratio = context.canvas.width / camera.width;
    const [left, top, right, bottom] = this.edges(camera).map((edge) => Math.round(ratio * edge));
    const isVisible = right > 0 && bottom > 0 && left < context.canvas.width && top < context.canvas.height;
    if (this.canvas && isVisible) context.drawImage(this.canvas, left, top, right - left, bottom - top);
  }

  /** @type {(camera: Camera, flags: Cells["flags"], seen: {kinds: number, flags: number}) => void} */
  addVisible(camera, { outside, unscanned, leftOut }, seen) {
    const [left, top, right] = this.edges(camera);
    const pixel = (/** @type {number} */ offset) =>
      Math.max(0, Math.min(TILE, Math.ceil((offset * TILE) / (right - left))));
    const [firstColumn, endColumn] = [pixel(-left), pixel(camera.width - left)];
    const endRow = pixel(camera.height - top);
    for (let row = pixel(-top); row < endRow; row += LEGEND_STEP) {
      for (let column = firstColumn; column < endColumn; column += LEGEND_STEP) {
        const code = this.codes[(row + 1) * STRIDE + column + 1];
        if (code === NO_TERRAIN) continue;
        if (code & outside) seen.flags |= outside;
        else {
          seen.kinds |= 1 << (code >> KIND_SHIFT);
          seen.flags |= code & unscanned ? code & ~leftOut : code;
        }
      }
    }
  }
}
