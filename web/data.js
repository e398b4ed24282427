// What src/render/page/ writes into the page.

/** @typedef {[x: number, y: number]} Coord */

/**
 * Times are in seconds, and energy in thousandths.
 * @typedef {{time: number, arrives: number, from: Coord, to: Coord, sent: number, captures: boolean,
 *   abandons: boolean}} Move
 */

/**
 * Only a route or a race has targets.
 * @typedef {{seconds: number, moves: Move[], score: number, owned: Coord[], targets?: Coord[]}} Opening
 */

/**
 * @typedef {object} Home
 * @property {Coord} at
 * @property {number | null} score
 * @property {number | null} percentile
 * @property {string | null} reasons
 * @property {string | null} link
 * @property {Coord | null} ifTaken
 * @property {string | null} expiry The radius up to which the link holds, if not for ever.
 * @property {string | null} label Only a marked place has one, which may be empty.
 * @property {boolean} isProvisional Whether planets that are not yet scanned could change the score.
 * @property {Opening | null} opening
 */

/**
 * Everything about a planet but its place and id. Type, space and biome are positions in `names`.
 * @typedef {object} Profile
 * @property {number} level
 * @property {number} type
 * @property {number} space
 * @property {number} biome
 * @property {string[]} bonuses
 * @property {"mined" | "placed" | "revealed"} origin
 * @property {boolean} isTaken
 * @property {number[]} stats Energy cap and growth, range, speed, defense, silver cap and growth, and pirates.
 * @property {{percent: number, distance: number}[]} sendRings How far each share of a full send arrives.
 */

/**
 * The rules from one distance outwards, by perlin.
 * @typedef {{fromDistanceSquared: number, space: number[], canSpawn: boolean[]}} Ring
 */

/**
 * The world's hash function. Its constants are in hex.
 * @typedef {{name: "mimc", rounds: number, constants: string[]}
 *   | {name: "poseidon2", constants: string[], diagonal: string[]}} Hash
 */

/** @typedef {"space" | "biome"} Colouring What the terrain's colours stand for. */

/**
 * @typedef {object} Planets
 * @property {string} records Four integers each: x, y, its profile's number, and the id's last four bytes.
 *   They are sorted by level, and then by x.
 * @property {number[]} counts By level.
 * @property {Profile[]} profiles
 * @property {{planets: number, leastLevel: number, oneIn: number} | null} limit Set if some were left out.
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} rules
 * @property {[planet: number, space: number, biome: number]} keys
 * @property {Hash} hash
 * @property {{z: number, depth: number} | null} layer In a three-dimensional world, which layer this is.
 * @property {number} scale
 * @property {boolean} mirrorX
 * @property {boolean} mirrorY
 * @property {number} radius
 * @property {number} innerRadius
 * @property {Ring[]} rings
 * @property {number[][]} biomes By space type and biomebase.
 * @property {Record<"space" | "biome" | "type" | "bonus", string[]>} names
 * @property {{space: string[], biome: string[], rim: string, target: string, feed: string}} colours
 * @property {[x0: number, y0: number, x1: number, y1: number]} view The first view.
 * @property {Colouring} colouring
 * @property {string | null} coverage Three integers for each scanned square: x, y, and its side's log.
 * @property {Planets | null} planets
 * @property {Home[]} homes
 * @property {Coord[]} targets Those of a race, or of a route.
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
