// Looks up the terrain at each cell, and whether the cell is scanned.

/** @import { Colouring, Rect, Region, Ring, WorldData } from "../generated/types.js" */
/** @import { GradientSource } from "./noise.js" */
import { unpack, words } from "./dom.js";
import { Noise, UNKNOWN } from "./noise.js";

/** A cell's code has its flags in the low byte, and its kind of space or its biome above that. */
export const KIND_SHIFT = 8;
/** The code of a cell whose terrain is not known. */
export const NO_TERRAIN = 0xffff;

/** @type {(region: Region, x: number, y: number) => boolean} */
function regionHolds(region, x, y) {
  if ("disc" in region) {
    const { center, radius } = region.disc;
    return (x - center[0]) ** 2 + (y - center[1]) ** 2 <= radius ** 2;
  }
  return x >= region.rect[0] && y >= region.rect[1] && x < region.rect[2] && y < region.rect[3];
}

export class Cells {
  /**
   * @param {WorldData} world
   * @param {GradientSource} gradientAt
   */
  constructor(world, gradientAt) {
    this.world = world;
    this.flags = world.style.shades.flags;
    this.perlin = new Noise(world, (x, y, scale) => gradientAt("perlin", x, y, scale));
    this.biomebase = new Noise(world, (x, y, scale) => gradientAt("biomebase", x, y, scale));
    /**
     * For each scanned square: its x, its y, and the base-2 log of its side. Null if there is no map.
     * @type {Int32Array | null}
     */
    this.scanned = null;
  }

  /** @type {(coverage: string | null) => void} */
  setCoverage(coverage) {
    this.scanned = coverage === null ? null : new Int32Array(unpack(coverage).buffer);
  }

  /** How many gradients have been fetched so far. Fetching a gradient may cost a hash. */
  get gradientsFetched() {
    return this.perlin.gradientsFetched + this.biomebase.gradientsFetched;
  }

  /** @type {(x: number, y: number) => Ring} */
  ringAt(x, y) {
    const { rings } = this.world;
    let index = rings.length - 1;
    while (rings[index].fromDistanceSquared > x * x + y * y) index--;
    return rings[index];
  }

  /** @type {(x: number, y: number) => boolean} */
  isLeftOut(x, y) {
    for (const region of this.world.regions) if (!regionHolds(region, x, y)) return true;
    return false;
  }

  /**
   * Returns a cell's code, with every flag except "unscanned".
   * @type {(x: number, y: number, colouring: Colouring) => number}
   */
  codeAt(x, y, colouring) {
    const { world, flags } = this;
    const noise = this.perlin.at(x, y);
    if (noise === UNKNOWN) return NO_TERRAIN;
    const ring = this.ringAt(x, y);
    const space = ring.space[noise];
    let code = (colouring === "space" ? space : world.biomes[space][this.biomebase.at(x, y)]) << KIND_SHIFT;
    if (ring.canSpawn[noise]) code |= flags.inBand;
    if (x * x + y * y >= world.radius * world.radius) code |= flags.outside;
    if (this.isLeftOut(x, y)) code |= flags.leftOut;
    return code;
  }

  /**
   * Returns the scanned squares that touch an area. Without a map, the whole area counts as scanned.
   * @type {(area: Rect) => Rect[]}
   */
  scannedIn(area) {
    const { scanned } = this;
    if (!scanned) return [area];
    /** @type {Rect[]} */
    const found = [];
    for (let i = 0; i < scanned.length; i += 3) {
      const x = scanned[i];
      const y = scanned[i + 1];
      const side = (1 << scanned[i + 2]) >>> 0;
      if (x < area[2] && x + side > area[0] && y < area[3] && y + side > area[1])
        found.push([x, y, x + side, y + side]);
    }
    return found;
  }

  /** @type {(x: number, y: number) => string[]} */
  describe(x, y) {
    const { names, biomes } = this.world;
    const noise = this.perlin.at(x, y);
    if (noise === UNKNOWN) return ["terrain left out"];
    const ring = this.ringAt(x, y);
    const space = ring.space[noise];
    const facts = [words(names.space[space]), `perlin ${noise}`, names.biome[biomes[space][this.biomebase.at(x, y)]]];
    if (ring.canSpawn[noise]) facts.push("spawn band");
    if (this.scannedIn([x, y, x + 1, y + 1]).length === 0) facts.push("unscanned");
    else if (this.isLeftOut(x, y)) facts.push("left out");
    return facts;
  }
}
