// Draws the terrain. It is computed in tiles at the screen's own resolution, a little in each frame.

/** @import { Camera } from "./camera.js" */
/** @import { Cells } from "./cells.js" */
/** @import { Look } from "./tile.js" */
/** @import { Colouring } from "../generated/types.js" */
import { unpack } from "./dom.js";
import { TILE, Tile } from "./tile.js";

const MAX_TILES = 1000;
const FRAME_BUDGET_MILLISECONDS = 12;
/** Tiles this many times coarser than the screen are painted first, as a preview until the fine tiles are ready. */
const PREVIEW_COARSENESS = 8;
/** A tile that is coarser than this is not shown even as a preview. */
const MAX_COARSENESS = 64;

export class Terrain {
  /**
   * @param {Cells} cells
   * @param {Colouring} colouring
   */
  constructor(cells, colouring) {
    this.cells = cells;
    this.colouring = colouring;
    this.look = this.newLook();
    /** @type {Map<string, Tile>} The cached tiles, with the least recently used first. */
    this.tiles = new Map();
    /** @type {Tile[]} The tiles that the last frame drew. */
    this.inView = [];
  }

  /** @returns {Look} */
  newLook() {
    const { palettes, pattern, patternSide } = this.cells.world.style.shades;
    const palette =
      palettes[this.cells.scanned ? /** @type {const} */ (`${this.colouring}BehindPlanets`) : this.colouring];
    return { palette: new Int32Array(unpack(palette).buffer), pattern: unpack(pattern), patternSide };
  }

  /**
   * Whether the terrain has been computed for every tile in view. That is the slow part, and only painting may remain.
   */
  get isRead() {
    return this.inView.length > 0 && this.inView.every((tile) => tile.look);
  }

  /** Marks every tile to be painted again. Call this when the scanned area changes. */
  repaint() {
    this.look = this.newLook();
  }

  /**
   * Paints for as long as a frame allows, and then draws the tiles that are ready. Coarse tiles go under fine tiles.
   * @param {CanvasRenderingContext2D} context In device pixels.
   * @param {Camera} camera
   * @param {number} budget In milliseconds.
   * @returns {boolean} Whether the terrain is complete.
   */
  draw(context, camera, budget = FRAME_BUDGET_MILLISECONDS) {
    const deadline = performance.now() + budget;
    const ratio = context.canvas.width / camera.width;
    const step = 2 ** Math.round(-Math.log2(camera.zoom * Math.min(ratio, 2)));
    const coarse = this.tilesInView(camera, PREVIEW_COARSENESS * step);
    const fine = this.tilesInView(camera, step);
    const hasGaps = fine.some((tile) => !tile.look);
    // A scan may ask for repainting faster than the tiles can be painted, so tiles that were never painted go first.
    const unpainted = [...(hasGaps ? coarse : []), ...fine].filter((tile) => tile.look !== this.look);
    for (const tile of [...unpainted.filter((tile) => !tile.look), ...unpainted.filter((tile) => tile.look)]) {
      if (performance.now() >= deadline) break;
      tile.read(this.cells, this.colouring, deadline);
      tile.paint(this.cells, this.look);
    }
    for (const tile of hasGaps ? [...this.previewsFor(step), ...fine] : fine) tile.draw(context, camera);
    this.inView = fine;

    const keptCount = Math.max(MAX_TILES, coarse.length + fine.length);
    for (const name of [...this.tiles.keys()].slice(0, -keptCount)) this.tiles.delete(name);
    return fine.every((tile) => tile.look === this.look);
  }

  /**
   * Returns a bit for each kind of terrain in view, and every flag that is set anywhere in view.
   * @type {(camera: Camera) => {kinds: number, flags: number}}
   */
  visible(camera) {
    const seen = { kinds: 0, flags: 0 };
    for (const tile of this.inView) tile.addVisible(camera, this.cells.flags, seen);
    return seen;
  }

  /**
   * Returns the tiles of other zooms that can serve as a preview at this zoom, coarsest first.
   * @type {(step: number) => Tile[]}
   */
  previewsFor(step) {
    const isUseful = (/** @type {Tile} */ tile) =>
      tile.step !== step && tile.step >= step / 2 && tile.step <= MAX_COARSENESS * step;
    return [...this.tiles.values()].filter(isUseful).sort((a, b) => b.step - a.step);
  }

  /**
   * Returns the tiles in view, starting with those nearest to the middle.
   * @type {(camera: Camera, step: number) => Tile[]}
   */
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
