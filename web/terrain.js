// The ground, computed in tiles at the screen's own resolution, a few each frame.

/** @import { Camera } from "./camera.js" */
import { data, unpack } from "./data.js";
import { contextOf, GOLD, make, PAPER } from "./dom.js";
import { Noise } from "./hash.js";

const TILE = 128;
const MOST_TILES = 1500;
const FRAME_BUDGET_MILLISECONDS = 12;

const perlin = new Noise(data.keys[1]);
const biomebase = new Noise(data.keys[2]);
const squares = data.coverage === null ? null : unpack(data.coverage);

/** @type {(x: number, y: number) => typeof data.rings[0]} */
function ringAt(x, y) {
  let index = data.rings.length - 1;
  while (data.rings[index].from > x * x + y * y) index--;
  return data.rings[index];
}

/**
 * Calls `visit` with the edges of each scanned square that touches a square of the plane.
 * @param {number} x
 * @param {number} y
 * @param {number} side
 * @param {(x0: number, y0: number, x1: number, y1: number) => void} visit
 */
function eachScanned(x, y, side, visit) {
  if (!squares) return visit(x, y, x + side, y + side);
  for (let i = 0; i < squares.length; i += 3) {
    const x0 = squares[i];
    const y0 = squares[i + 1];
    const length = (1 << squares[i + 2]) >>> 0;
    if (x0 < x + side && x0 + length > x && y0 < y + side && y0 + length > y) visit(x0, y0, x0 + length, y0 + length);
  }
}

/** @type {(x: number, y: number) => {perlin: number, space: number, biome: number, spawn: boolean, scanned: boolean}} */
export function groundAt(x, y) {
  const [ring, noise] = [ringAt(x, y), perlin.at(x, y)];
  let scanned = false;
  eachScanned(x, y, 1, () => {
    scanned = true;
  });
  const space = ring.space[noise];
  return {
    perlin: noise,
    space,
    biome: data.biomes[space][biomebase.at(x, y)],
    spawn: ring.spawn[noise] === 1,
    scanned,
  };
}

/** @type {(css: string) => number} An opaque pixel, as it lies in memory. */
function pixelOf(css) {
  const rgb = Number.parseInt(css.slice(1), 16);
  return 0xff000000 | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** @type {(pixel: number, css: string, share: number) => number} */
function towards(pixel, css, share) {
  const other = pixelOf(css);
  const channel = (/** @type {number} */ shift) =>
    (((pixel >> shift) & 255) * (1 - share) + ((other >> shift) & 255) * share) << shift;
  return 0xff000000 | channel(0) | channel(8) | channel(16);
}

/** A texel's flags. */
const [FOGGED, HATCHED, DOTTED, OUTSIDE] = [1, 2, 4, 8];

/** @type {(layer: "space" | "biome") => Int32Array} Each kind of ground under each set of flags. */
function shadesOf(layer) {
  const shades = data.colours[layer].flatMap((css) =>
    Array.from({ length: 16 }, (_, flags) => {
      // Planets have their biome's colour, and need a darker ground.
      let pixel = towards(pixelOf(css), PAPER, layer === "biome" && data.planets ? 0.62 : 0);
      if (flags & FOGGED) pixel = towards(pixel, flags & HATCHED ? "#596175" : "#2b303d", 0.55);
      if (flags & DOTTED) pixel = towards(pixel, layer === "biome" && !data.planets ? PAPER : GOLD, 0.75);
      return flags & OUTSIDE ? towards(pixel, PAPER, 0.8) : pixel;
    }),
  );
  return Int32Array.from(shades);
}

/** A square of ground, painted a row at a time, since fine noise seen from afar is slow to hash. */
class Tile {
  /**
   * @param {number} x Its western edge.
   * @param {number} y Its southern edge.
   * @param {number} step The cells that a texel spans.
   */
  constructor(x, y, step) {
    this.x = x;
    this.y = y;
    this.step = step;
    this.rows = 0;
    this.image = new ImageData(TILE, TILE);
    /** @type {HTMLCanvasElement | null} Once it is whole. */
    this.canvas = null;
    this.flags = new Uint8Array(TILE * TILE).fill(FOGGED);
    const texel = (/** @type {number} */ offset) =>
      Math.max(0, Math.min(TILE, Math.ceil((offset - Math.floor(step / 2)) / step)));
    eachScanned(x, y, TILE * step, (x0, y0, x1, y1) => {
      for (let row = TILE - texel(y1 - y); row < TILE - texel(y0 - y); row++) {
        this.flags.fill(0, row * TILE + texel(x0 - x), row * TILE + texel(x1 - x));
      }
    });
  }

  /** @type {(layer: "space" | "biome", shades: Int32Array, deadline: number) => void} */
  paint(layer, shades, deadline) {
    const [pixels, middle] = [new Int32Array(this.image.data.buffer), Math.floor(this.step / 2)];
    for (; this.rows < TILE && performance.now() < deadline; this.rows++) {
      const row = this.rows;
      const y = this.y + (TILE - 1 - row) * this.step + middle;
      for (let column = 0; column < TILE; column++) {
        const x = this.x + column * this.step + middle;
        const ring = ringAt(x, y);
        const noise = perlin.at(x, y);
        const kind = layer === "space" ? ring.space[noise] : data.biomes[ring.space[noise]][biomebase.at(x, y)];
        let flags = this.flags[row * TILE + column];
        if ((row + column) % 8 === 0) flags |= HATCHED;
        if (ring.spawn[noise] && row % 4 === 0 && (column + row) % 8 === 0) flags |= DOTTED;
        if (x * x + y * y >= data.radius * data.radius) flags |= OUTSIDE;
        pixels[row * TILE + column] = shades[16 * kind + flags];
      }
    }
    if (this.rows === TILE) {
      this.canvas = make("canvas", { width: TILE, height: TILE });
      contextOf(this.canvas).putImageData(this.image, 0, 0);
    }
  }
}

export class Terrain {
  /** @param {"space" | "biome"} layer */
  constructor(layer) {
    this.layer = layer;
    this.shades = shadesOf(layer);
    /** @type {Map<string, Tile>} The least recently used first. */
    this.tiles = new Map();
  }

  /**
   * Draws what is ready, coarse under fine, and then works on the rest.
   * @param {CanvasRenderingContext2D} context In device pixels.
   * @param {Camera} camera
   * @returns {boolean} Whether the ground is complete.
   */
  draw(context, camera) {
    const deadline = performance.now() + FRAME_BUDGET_MILLISECONDS;
    const ratio = context.canvas.width / camera.width;
    const finest = 2 ** Math.max(0, Math.round(-Math.log2(camera.zoom * Math.min(ratio, 2))));
    const levels = [8 * finest, finest].map((step) => this.inView(camera, step));
    for (const tile of levels.flat()) {
      if (!tile.canvas && performance.now() < deadline) tile.paint(this.layer, this.shades, deadline);
    }
    const complete = levels[1].every((tile) => tile.canvas);
    const standIns = complete
      ? []
      : [...this.tiles.values()].filter((tile) => tile.step > finest || tile.step === finest / 2);

    context.imageSmoothingEnabled = false;
    for (const { x, y, step, canvas } of [...standIns.sort((a, b) => b.step - a.step), ...levels[1]]) {
      const [left, right] = [x, x + TILE * step].map((edge) => Math.round(ratio * camera.screenX(edge - 0.5)));
      const [bottom, top] = [y, y + TILE * step].map((edge) => Math.round(ratio * camera.screenY(edge - 0.5)));
      const visible = right > 0 && bottom > 0 && left < context.canvas.width && top < context.canvas.height;
      if (canvas && visible && step <= 64 * finest) context.drawImage(canvas, left, top, right - left, bottom - top);
    }
    for (const name of [...this.tiles.keys()].slice(0, -Math.max(MOST_TILES, levels.flat().length)))
      this.tiles.delete(name);
    return complete;
  }

  /** @type {(camera: Camera, step: number) => Tile[]} Nearest to the middle first. */
  inView(camera, step) {
    const side = TILE * step;
    const tiles = [];
    for (let x = Math.floor(camera.worldX(0) / side) * side; x < camera.worldX(camera.width); x += side) {
      for (let y = Math.floor(camera.worldY(camera.height) / side) * side; y < camera.worldY(0); y += side) {
        const name = `${x},${y},${step}`;
        const tile = this.tiles.get(name) ?? new Tile(x, y, step);
        this.tiles.delete(name);
        this.tiles.set(name, tile);
        tiles.push(tile);
      }
    }
    const away = (/** @type {Tile} */ tile) => Math.hypot(tile.x + side / 2 - camera.x, tile.y + side / 2 - camera.y);
    return tiles.sort((a, b) => away(a) - away(b));
  }
}
