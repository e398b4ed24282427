// What src/render/html.rs writes into the page.

/** @typedef {[x: number, y: number]} Coord */

/**
 * Times are in seconds, and energy in thousandths.
 * @typedef {{time: number, arrives: number, from: Coord, to: Coord, sent: number, captures: boolean}} Move
 */

/** @typedef {{seconds: number, moves: Move[], score: number}} Opening */

/**
 * @typedef {object} Home
 * @property {Coord} at
 * @property {number} score
 * @property {number} percentile
 * @property {string} reasons
 * @property {string | null} link
 * @property {Coord | null} ifTaken
 * @property {boolean} provisional Whether unscanned ground could change the score.
 * @property {Opening | null} opening
 */

/**
 * What many planets have in common. Origin is 0 for mined, 1 for placed and 2 for revealed.
 * The stats are energy cap and growth, range, speed, defense, silver cap and growth, and pirates.
 * @typedef {[level: number, type: number, space: number, biome: number, bonuses: number,
 *   origin: number, taken: number, stats: number[]]} Sort
 */

/**
 * @typedef {object} Planets
 * @property {string} records Four integers each: x, y, sort, and the id's last four bytes.
 *   They are sorted by level, and then by x.
 * @property {number[]} counts By level.
 * @property {Sort[]} sorts
 * @property {{planets: number, leastLevel: number, oneIn: number} | null} limit Set if some were left out.
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} rules
 * @property {[planet: number, space: number, biome: number]} keys
 * @property {number} rounds
 * @property {string[]} constants MiMC's, in hex.
 * @property {number} scale
 * @property {boolean} mirrorX
 * @property {boolean} mirrorY
 * @property {number} radius
 * @property {number} innerRadius
 * @property {{from: number, space: number[], spawn: number[]}[]} rings From each squared distance
 *   outwards: the space type, and whether one may spawn, by perlin.
 * @property {number[][]} biomes By space type and biomebase.
 * @property {Record<"space" | "biome" | "type" | "bonus", string[]>} names
 * @property {{space: string[], biome: string[], rim: string}} colours
 * @property {[x0: number, y0: number, x1: number, y1: number]} bounds The first view.
 * @property {"space" | "biome"} layer
 * @property {string | null} coverage Three integers for each scanned square: x, y, and its side's log.
 * @property {Planets | null} planets
 * @property {Home[]} homes
 */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * @param {string} base64 Little-endian 32-bit integers.
 * @returns {Int32Array}
 */
export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Int32Array(bytes.buffer);
}
