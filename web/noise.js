// The game's Perlin noise. It agrees exactly with src/hash/perlin.rs.

import { data } from "./data.js";
import { gradientNumber } from "./hash.js";

/** Sixteen directions, in thousandths, with the game's own rounding. */
const GRADIENT_X = [1000, 923, 707, 382, 0, -383, -708, -924, -1000, -924, -708, -383, -1, 382, 707, 923];
const GRADIENT_Y = [0, 382, 707, 923, 1000, 923, 707, 382, 0, -383, -708, -924, -1000, -924, -708, -383];
/** Each octave has twice the scale of the one before. These weights put all three over one denominator. */
const OCTAVE_WEIGHTS = [128, 8, 1];
const DENOMINATOR_AT_SCALE_ONE = 16_000;
const MEAN_NOISE = 16;
const MAX_REMEMBERED_GRADIENTS = 200_000;

/** @typedef {{x: number, y: number, gradientX: number, gradientY: number, scale: number, weight: number}} Corner */

/** One noise field. It remembers the gradients that it has hashed, and the lattice cell that it last read. */
export class Noise {
  /** @param {number} key */
  constructor(key) {
    this.key = key;
    /** @type {Map<string, number>} */
    this.gradientNumbers = new Map();
    /** @type {Corner[]} Four for each octave, from the south-west to the north-east. */
    this.corners = [];
    /** How many gradients it has hashed. */
    this.hashCount = 0;
    this.enterCell(0, 0);
  }

  /** @type {(x: number, y: number) => void} Finds the corners around a point. */
  enterCell(x, y) {
    this.corners = OCTAVE_WEIGHTS.flatMap((weight, octave) => {
      const scale = data.scale << octave;
      const west = Math.floor(x / scale) * scale;
      const south = Math.floor(y / scale) * scale;
      return [
        this.corner(west, south, scale, weight),
        this.corner(west + scale, south, scale, weight),
        this.corner(west, south + scale, scale, weight),
        this.corner(west + scale, south + scale, scale, weight),
      ];
    });
  }

  /** @type {(x: number, y: number, scale: number, weight: number) => Corner} */
  corner(x, y, scale, weight) {
    if (this.gradientNumbers.size > MAX_REMEMBERED_GRADIENTS) this.gradientNumbers.clear();
    const name = `${x},${y},${scale}`;
    let number = this.gradientNumbers.get(name);
    if (number === undefined) {
      number = gradientNumber(this.key, x, y, scale);
      this.gradientNumbers.set(name, number);
      this.hashCount++;
    }
    return { x, y, gradientX: GRADIENT_X[number], gradientY: GRADIENT_Y[number], scale, weight };
  }

  /** @type {(cellX: number, cellY: number) => number} The noise, rounded down. */
  at(cellX, cellY) {
    const x = data.mirrorY ? Math.abs(cellX) : cellX;
    const y = data.mirrorX ? Math.abs(cellY) : cellY;
    const southWest = this.corners[0];
    const northEast = this.corners[3];
    if (x < southWest.x || x >= northEast.x || y < southWest.y || y >= northEast.y) this.enterCell(x, y);

    let sum = 0;
    for (const corner of this.corners) sum += weightOf(corner, x, y) * slopeOf(corner, x, y);
    const value = MEAN_NOISE + sum / (DENOMINATOR_AT_SCALE_ONE * data.scale * data.scale * data.scale);
    // Rounding errors are below 1e-13, so they matter only this near to a whole number.
    return Math.abs(value - Math.round(value)) > 1e-9 ? Math.floor(value) : this.exactlyAt(x, y);
  }

  /** @type {(x: number, y: number) => number} The same in whole numbers, for a point of the current cell. */
  exactlyAt(x, y) {
    const denominator = BigInt(DENOMINATOR_AT_SCALE_ONE) * BigInt(data.scale) ** 3n;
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
