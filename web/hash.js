// The game's MiMC and Perlin noise. They agree exactly with src/hash/.

import { data } from "./data.js";

const PRIME = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
const CONSTANTS = data.constants.map((hex) => BigInt(`0x${hex}`));
const GRADIENT_X = [1000, 923, 707, 382, 0, -383, -708, -924, -1000, -924, -708, -383, -1, 382, 707, 923];
const GRADIENT_Y = [0, 382, 707, 923, 1000, 923, 707, 382, 0, -383, -708, -924, -1000, -924, -708, -383];

/**
 * @param {number[]} inputs
 * @param {number} key
 * @param {number} rounds
 * @returns {bigint}
 */
function sponge(inputs, key, rounds) {
  let [left, right] = [0n, 0n];
  for (const input of inputs) {
    left += PRIME + BigInt(input);
    for (const constant of CONSTANTS.slice(0, rounds - 1)) {
      [left, right] = [(right + (left + BigInt(key) + constant) ** 5n) % PRIME, left];
    }
    right = (right + (left + BigInt(key)) ** 5n) % PRIME;
  }
  return left % PRIME;
}

/** @type {(x: number, y: number) => string} */
export const locationId = (x, y) => sponge([x, y], data.keys[0], data.rounds).toString(16).padStart(64, "0");

/** One noise field. It remembers the lattice cell that it last read. */
export class Noise {
  /** @param {number} key */
  constructor(key) {
    this.key = key;
    /** @type {Map<string, number>} */
    this.directions = new Map();
    /** For each corner of each octave: its x and y, its gradient, and the octave's scale. */
    this.corners = new Float64Array(12 * 5);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  enter(x, y) {
    if (this.directions.size > 200_000) this.directions.clear();
    for (let corner = 0; corner < 12; corner++) {
      const scale = data.scale << (corner >> 2);
      const cx = (Math.floor(x / scale) + (corner & 1)) * scale;
      const cy = (Math.floor(y / scale) + ((corner >> 1) & 1)) * scale;
      const name = `${cx},${cy},${scale}`;
      const direction = this.directions.get(name) ?? Number(sponge([cx, cy, scale], this.key, 4) % 16n);
      this.directions.set(name, direction);
      this.corners.set([cx, cy, GRADIENT_X[direction], GRADIENT_Y[direction], scale], 5 * corner);
    }
  }

  /**
   * @param {number} cellX
   * @param {number} cellY
   * @returns {number} The noise, rounded down.
   */
  at(cellX, cellY) {
    const x = data.mirrorY ? Math.abs(cellX) : cellX;
    const y = data.mirrorX ? Math.abs(cellY) : cellY;
    const { corners } = this;
    if (!(x >= corners[0] && x < corners[5] && y >= corners[1] && y < corners[11])) this.enter(x, y);

    let sum = 0;
    for (let i = 0; i < 60; i += 5) {
      const dx = x - corners[i];
      const dy = y - corners[i + 1];
      const scale = corners[i + 4];
      const weight = i < 20 ? 128 : i < 40 ? 8 : 1;
      sum += weight * (scale - Math.abs(dx)) * (scale - Math.abs(dy)) * (dx * corners[i + 2] + dy * corners[i + 3]);
    }
    const value = 16 + sum / (16_000 * data.scale * data.scale * data.scale);
    // Rounding errors are below 1e-13, so they matter only this near to a whole number.
    return Math.abs(value - Math.round(value)) > 1e-9 ? Math.floor(value) : this.exactly(x, y);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  exactly(x, y) {
    const unit = 16_000n * BigInt(data.scale) ** 3n;
    let sum = 16n * unit;
    for (let i = 0; i < 60; i += 5) {
      const [cx, cy, gx, gy, scale] = this.corners.subarray(i, i + 5);
      const weight = (i < 20 ? 128 : i < 40 ? 8 : 1) * (scale - Math.abs(x - cx)) * (scale - Math.abs(y - cy));
      sum += BigInt(weight) * BigInt((x - cx) * gx + (y - cy) * gy);
    }
    return Number(sum / unit);
  }
}
