// The terrain, computed in tiles at the screen's own resolution, a little each frame.

/** @import { Camera } from "./camera.js" */
/** @import { Colouring, Ring } from "./data.js" */
import { data, unpack } from "./data.js";
import { BACKGROUND, contextOf, GOLD, HATCHING, make, UNSCANNED_GREY } from "./dom.js";
import { Noise } from "./noise.js";

/** A tile's side, in pixels. */
const TILE = 128;
const MAX_TILES = 1500;
const FRAME_BUDGET_MILLISECONDS = 12;
/** Tiles this many times coarser than the screen are painted first, to show until the fine ones are ready. */
const PREVIEW_COARSENESS = 8;
/** A tile that is coarser than this is not shown even as a preview. */
const MAX_COARSENESS = 64;

/** A pixel's flags. */
const UNSCANNED = 1;
const ON_HATCH = 2;
const ON_SPAWN_DOT = 4;
const OUTSIDE = 8;
const FLAG_SETS = 16;

const perlin = new Noise(data.keys[1]);
const biomebase = new Noise(data.keys[2]);
const scannedSquares = data.coverage === null ? null : unpack(data.coverage);

/** @type {(x: number, y: number) => Ring} */
function ringAt(x, y) {
  let index = data.rings.length - 1;
  while (data.rings[index].fromDistanceSquared > x * x + y * y) index--;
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
  if (!scannedSquares) return visit(x, y, x + side, y + side);
  for (let i = 0; i < scannedSquares.length; i += 3) {
    const x0 = scannedSquares[i];
    const y0 = scannedSquares[i + 1];
    const length = (1 << scannedSquares[i + 2]) >>> 0;
    if (x0 < x + side && x0 + length > x && y0 < y + side && y0 + length > y) visit(x0, y0, x0 + length, y0 + length);
  }
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {{perlin: number, space: number, biome: number, canSpawn: boolean, isScanned: boolean}}
 */
export function terrainAt(x, y) {
  const ring = ringAt(x, y);
  const noise = perlin.at(x, y);
  const space = ring.space[noise];
  let isScanned = false;
  eachScanned(x, y, 1, () => {
    isScanned = true;
  });
  return {
    perlin: noise,
    space,
    biome: data.biomes[space][biomebase.at(x, y)],
    canSpawn: ring.canSpawn[noise],
    isScanned,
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

/** @type {(colouring: Colouring) => Int32Array} The pixel for each kind of terrain, under each set of flags. */
function paletteOf(colouring) {
  // Planets have their biome's colour, so biomes behind them are darkened.
  const darkening = colouring === "biome" && data.planets ? 0.62 : 0;
  const dotColour = colouring === "biome" && !data.planets ? BACKGROUND : GOLD;
  const palette = data.colours[colouring].flatMap((css) =>
    Array.from({ length: FLAG_SETS }, (_, flags) => {
      let pixel = towards(pixelOf(css), BACKGROUND, darkening);
      if (flags & UNSCANNED) pixel = towards(pixel, flags & ON_HATCH ? HATCHING : UNSCANNED_GREY, 0.55);
      if (flags & ON_SPAWN_DOT) pixel = towards(pixel, dotColour, 0.75);
      return flags & OUTSIDE ? towards(pixel, BACKGROUND, 0.8) : pixel;
    }),
  );
  return Int32Array.from(palette);
}

/** A square of terrain. It is painted a little at a time, since fine noise seen from afar is slow to hash. */
class Tile {
  /**
   * @param {number} x Its western edge.
   * @param {number} y Its southern edge.
   * @param {number} step The cells that a pixel spans.
   */
  constructor(x, y, step) {
    this.x = x;
    this.y = y;
    this.step = step;
    /** How many pixels are painted, counting in rows from the top. */
    this.painted = 0;
    this.image = new ImageData(TILE, TILE);
    /** @type {HTMLCanvasElement | null} What is painted so far. The rest is transparent. */
    this.canvas = null;
    this.flags = new Uint8Array(TILE * TILE).fill(UNSCANNED);
    const pixelsBefore = (/** @type {number} */ offset) =>
      Math.max(0, Math.min(TILE, Math.ceil((offset - Math.floor(step / 2)) / step)));
    eachScanned(x, y, TILE * step, (x0, y0, x1, y1) => {
      for (let row = TILE - pixelsBefore(y1 - y); row < TILE - pixelsBefore(y0 - y); row++) {
        this.flags.fill(0, row * TILE + pixelsBefore(x0 - x), row * TILE + pixelsBefore(x1 - x));
      }
    });
  }

  get isComplete() {
    return this.painted === TILE * TILE;
  }

  /** @type {(colouring: Colouring, palette: Int32Array, deadline: number) => void} */
  paint(colouring, palette, deadline) {
    const pixels = new Int32Array(this.image.data.buffer);
    while (!this.isComplete) {
      const hashesBefore = perlin.hashCount + biomebase.hashCount;
      pixels[this.painted] = palette[this.paletteIndex(this.painted, colouring)];
      this.painted++;
      // Reading the clock costs more than most pixels do, but under Poseidon2 one that hashes takes milliseconds.
      const mayHaveBeenSlow = this.painted % TILE === 0 || perlin.hashCount + biomebase.hashCount > hashesBefore;
      if (mayHaveBeenSlow && performance.now() >= deadline) break;
    }
    this.canvas ??= make("canvas", { width: TILE, height: TILE });
    contextOf(this.canvas).putImageData(this.image, 0, 0);
  }

  /** @type {(pixel: number, colouring: Colouring) => number} */
  paletteIndex(pixel, colouring) {
    const row = Math.floor(pixel / TILE);
    const column = pixel % TILE;
    const middle = Math.floor(this.step / 2);
    const x = this.x + column * this.step + middle;
    const y = this.y + (TILE - 1 - row) * this.step + middle;
    const ring = ringAt(x, y);
    const noise = perlin.at(x, y);
    const space = ring.space[noise];
    const kind = colouring === "space" ? space : data.biomes[space][biomebase.at(x, y)];
    const isOnDiagonal = (row + column) % 8 === 0;
    let flags = this.flags[pixel];
    if (isOnDiagonal) flags |= ON_HATCH;
    if (isOnDiagonal && row % 4 === 0 && ring.canSpawn[noise]) flags |= ON_SPAWN_DOT;
    if (x * x + y * y >= data.radius * data.radius) flags |= OUTSIDE;
    return FLAG_SETS * kind + flags;
  }

  /** @type {(context: CanvasRenderingContext2D, camera: Camera) => void} The context is in device pixels. */
  draw(context, camera) {
    const ratio = context.canvas.width / camera.width;
    const side = TILE * this.step;
    const [left, right] = [this.x, this.x + side].map((edge) => Math.round(ratio * camera.screenX(edge - 0.5)));
    const [bottom, top] = [this.y, this.y + side].map((edge) => Math.round(ratio * camera.screenY(edge - 0.5)));
    const isVisible = right > 0 && bottom > 0 && left < context.canvas.width && top < context.canvas.height;
    if (this.canvas && isVisible) context.drawImage(this.canvas, left, top, right - left, bottom - top);
  }
}

export class Terrain {
  /** @param {Colouring} colouring */
  constructor(colouring) {
    this.colouring = colouring;
    this.palette = paletteOf(colouring);
    /** @type {Map<string, Tile>} The least recently used first. */
    this.tiles = new Map();
  }

  /**
   * Paints for as long as a frame allows, and then draws what is ready, coarse under fine.
   * @param {CanvasRenderingContext2D} context In device pixels.
   * @param {Camera} camera
   * @returns {boolean} Whether the terrain is complete.
   */
  draw(context, camera) {
    const deadline = performance.now() + FRAME_BUDGET_MILLISECONDS;
    const ratio = context.canvas.width / camera.width;
    const step = 2 ** Math.max(0, Math.round(-Math.log2(camera.zoom * Math.min(ratio, 2))));
    const coarse = this.tilesInView(camera, PREVIEW_COARSENESS * step);
    const fine = this.tilesInView(camera, step);
    for (const tile of [...coarse, ...fine]) {
      if (!tile.isComplete && performance.now() < deadline) tile.paint(this.colouring, this.palette, deadline);
    }
    const isComplete = fine.every((tile) => tile.isComplete);
    context.imageSmoothingEnabled = false;
    for (const tile of isComplete ? fine : [...this.previewsFor(step), ...fine]) tile.draw(context, camera);

    const keptCount = Math.max(MAX_TILES, coarse.length + fine.length);
    for (const name of [...this.tiles.keys()].slice(0, -keptCount)) this.tiles.delete(name);
    return isComplete;
  }

  /** @type {(step: number) => Tile[]} Tiles of other zooms that can stand in for this one's, coarsest first. */
  previewsFor(step) {
    const isUseful = (/** @type {Tile} */ tile) =>
      tile.step !== step && tile.step >= step / 2 && tile.step <= MAX_COARSENESS * step;
    return [...this.tiles.values()].filter(isUseful).sort((a, b) => b.step - a.step);
  }

  /** @type {(camera: Camera, step: number) => Tile[]} Nearest to the middle first. */
  tilesInView(camera, step) {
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
    const distance = (/** @type {Tile} */ tile) =>
      Math.hypot(tile.x + side / 2 - camera.x, tile.y + side / 2 - camera.y);
    return tiles.sort((a, b) => distance(a) - distance(b));
  }
}
