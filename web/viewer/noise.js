// Computes Perlin noise from gradients that Rust supplies. The results agree exactly with src/game/hash/perlin.rs.

/** @import { Coord, WorldData } from "../generated/types.js" */

/**
 * Returns the gradient of a noise at one corner of its lattice, in thousandths, or null if that corner is unknown.
 * @typedef {(noise: "perlin" | "biomebase", x: number, y: number, scale: number) => Coord | null} GradientSource
 */

/**
 * Each octave has twice the scale of the previous octave. These weights give the three octaves a common denominator.
 */
const OCTAVE_WEIGHTS = [128, 8, 1];
const DENOMINATOR_AT_SCALE_ONE = 16_000;
const MEAN_NOISE = 16;
const MAX_REMEMBERED_GRADIENTS = 200_000;
/** Stands for the noise at a place whose gradients are not known. */
export const UNKNOWN = -1;

/** @typedef {{x: number, y: number, gradientX: number, gradientY: number, scale: number, weight: number}} Corner */

/** One noise field. It remembers the gradients that it has fetched, and the lattice cell that it last read. */
export class Noise {
  /**
   * @param {WorldData} world
   * @param {(x: number, y: number, scale: number) => Coord | null} gradientAt
   */
  constructor({ scale, mirrorX, mirrorY }, gradientAt) {
    this.scale = scale;
    this.mirrorX = mirrorX;
    this.mirrorY = mirrorY;
    this.gradientAt = gradientAt;
    /** @type {Map<string, Coord | null>} */
    this.gradients = new Map();
    /** How many gradients have been fetched so far. */
    this.gradientsFetched = 0;
    /** The south-west corner of the current lattice cell. */
    this.west = Infinity;
    this.south = Infinity;
    /** @type {Corner[]} Four corners for each octave. Empty if any corner's gradient is unknown. */
    this.corners = [];
  }

  /** @type {(x: number, y: number) => void} Finds the lattice corners around a point. */
  enterCell(x, y) {
    this.west = Math.floor(x / this.scale) * this.scale;
    this.south = Math.floor(y / this.scale) * this.scale;
    this.corners = [];
    for (const [octave, weight] of OCTAVE_WEIGHTS.entries()) {
      const scale = this.scale << octave;
      for (let index = 0; index < 4; index++) {
        const cornerX = (Math.floor(x / scale) + (index & 1)) * scale;
        const cornerY = (Math.floor(y / scale) + (index >> 1)) * scale;
        const gradient = this.gradient(cornerX, cornerY, scale);
        if (!gradient) {
          this.corners = [];
          return;
        }
        this.corners.push({ x: cornerX, y: cornerY, gradientX: gradient[0], gradientY: gradient[1], scale, weight });
      }
    }
  }

  /** @type {(x: number, y: number, scale: number) => Coord | null} */
  gradient(x, y, scale) {
    if (this.gradients.size > MAX_REMEMBERED_GRADIENTS) this.gradients.clear();
    const name = `${x},${y},${scale}`;
    let gradient = this.gradients.get(name);
    if (gradient === undefined) {
      gradient = this.gradientAt(x, y, scale);
      this.gradients.set(name, gradient);
      this.gradientsFetched++;
    }
    return gradient;
  }

  /** @type {(cellX: number, cellY: number) => number} The noise, rounded down. */
  at(cellX, cellY) {
    const { scale } = this;
    const x = this.mirrorY ? Math.abs(cellX) : cellX;
    const y = this.mirrorX ? Math.abs(cellY) : cellY;
    if (x < this.west || x >= this.west + scale || y < this.south || y >= this.south + scale) this.enterCell(x, y);
    if (this.corners.length === 0) return UNKNOWN;

    let sum = 0;
    for (const corner of this.corners) sum += weightOf(corner, x, y) * slopeOf(corner, x, y);
    const value = MEAN_NOISE + sum / (DENOMINATOR_AT_SCALE_ONE * scale * scale * scale);
    // Rounding errors are below 1e-13, so they matter only this near to a whole number.
    return Math.abs(value - Math.round(value)) > 1e-9 ? Math.floor(value) : this.exactlyAt(x, y);
  }

  /**
   * Computes the noise with exact integers, for a point in the current lattice cell.
   * @type {(x: number, y: number) => number}
   */
  exactlyAt(x, y) {
    const denominator = BigInt(DENOMINATOR_AT_SCALE_ONE) * BigInt(this.scale) ** 3n;
    let sum = BigInt(MEAN_NOISE) * denominator;
    for (const corner of this.corners) sum += BigInt(weightOf(corner, x, y)) * BigInt(slopeOf(corner, x, y));
    return Number(sum / denominator);
  }
}

/** @type {(corner: Corner, x: number, y: number) => number} How much a corner counts at a point. */
function weightOf(corner, x, y) {
  return corner.weight * (corner.scale - Math.abs(x - corner.x)) * (corner.scale - Math.abs(y - corner.y));
}

/** @type {(corner: Corner, x: number, y: number) => number} How far a point lies along a corner's gradient. */
function slopeOf(corner, x, y) {
  return (x - corner.x) * corner.gradientX + (y - corner.y) * corner.gradientY;
}
