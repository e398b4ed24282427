// Ids and terrain from the game's own code, which shares nothing with dfmap's.

import { mimcSponge, modPBigInt, perlin } from "@darkforest_eth/hashing";

/** @typedef {[x: number, y: number]} Coord */

/**
 * @typedef {object} Keys
 * @property {number} PLANETHASH_KEY
 * @property {number} SPACETYPE_KEY
 * @property {number} BIOMEBASE_KEY
 * @property {number} PERLIN_LENGTH_SCALE
 * @property {boolean} PERLIN_MIRROR_X
 * @property {boolean} PERLIN_MIRROR_Y
 */

export const ROUND_5_HASH_ROUNDS = 220;
export const ARENA_HASH_ROUNDS = 5;

/**
 * A coordinate as the circuits and contracts take it: a residue modulo the field's prime.
 * @param {number} value
 */
export const fieldElement = (value) => modPBigInt(value).toString();

export class Universe {
  /** @type {Map<string, bigint>} */
  #ids = new Map();

  /**
   * @param {Keys} keys
   * @param {number} hashRounds
   */
  constructor(keys, hashRounds) {
    this.keys = keys;
    this.hashRounds = hashRounds;
  }

  /** @param {Coord} at */
  id(at) {
    let id = this.#ids.get(`${at}`);
    if (id === undefined) {
      const [hash] = mimcSponge(at.map(modPBigInt), 1, this.hashRounds, this.keys.PLANETHASH_KEY);
      id = BigInt(hash.toString());
      this.#ids.set(`${at}`, id);
    }
    return id;
  }

  /**
   * The noise that decides the kind of space, and where players may start.
   * @param {Coord} at
   */
  perlin(at) {
    return this.#noise(at, this.keys.SPACETYPE_KEY);
  }

  /**
   * The noise that decides the biome.
   * @param {Coord} at
   */
  biomebase(at) {
    return this.#noise(at, this.keys.BIOMEBASE_KEY);
  }

  /**
   * @param {Coord} at
   * @param {number} key
   */
  #noise([x, y], key) {
    const { PERLIN_LENGTH_SCALE: scale, PERLIN_MIRROR_X, PERLIN_MIRROR_Y } = this.keys;
    return perlin({ x, y }, { key, scale, mirrorX: PERLIN_MIRROR_X, mirrorY: PERLIN_MIRROR_Y, floor: true });
  }
}
