// What src/draw/view/ tells the viewer. This file has only types.

/** @typedef {[x: number, y: number]} Coord */
/** @typedef {[left: number, top: number]} Point A place on the screen, in CSS pixels. */
/** @typedef {[x0: number, y0: number, x1: number, y1: number]} Rect */
/** @typedef {{rect: Rect} | {disc: {center: Coord, radius: number}}} Region */
/** @typedef {"space" | "biome"} Colouring What the terrain's colours stand for. */

/**
 * The rules from one distance outwards, by perlin.
 * @typedef {{fromDistanceSquared: number, space: number[], canSpawn: boolean[]}} Ring
 */

/**
 * @typedef {object} World
 * @property {string} title
 * @property {string[]} facts
 * @property {number} scale That of the finest noise.
 * @property {boolean} mirrorX
 * @property {boolean} mirrorY
 * @property {number} radius
 * @property {number} innerRadius
 * @property {Ring[]} rings
 * @property {number[][]} biomes By space type and biomebase.
 * @property {Record<"space" | "biome" | "type" | "bonus", string[]>} names
 * @property {Style} style
 * @property {Rect} view The first view.
 * @property {Colouring} colouring The first colouring.
 * @property {Coord[]} targets Those of a race, or of a route.
 * @property {Region[]} regions Planets that are not in all of these were left out.
 */

/**
 * The tables from which the PNG is drawn too.
 * @typedef {object} Style
 * @property {Record<"background" | "text" | "faintText" | "border" | "rim" | "gold" | "taken" | "target" | "feed"
 *   | "revealed" | "outline", string>} colours
 * @property {string[]} biomeColours
 * @property {({corners: number[], turn: number} | null)[]} shapes By type. A planet without a shape is round.
 * @property {{leastRadii: [number, number], radiusInSpacings: number, growth: number[], outline: number,
 *   revealedRing: [number, number], crossOverhang: number, labelledLevel: number}} sizes
 * @property {Shades} shades
 */

/**
 * @typedef {object} Shades
 * @property {Record<"unscanned" | "leftOut" | "outside" | "inBand" | "onBandEdge", number>} flags
 * @property {number} patternSide
 * @property {string} pattern The flags that a pixel has from its place alone, as a square of bytes.
 * @property {Record<Colouring | "spaceBehindPlanets" | "biomeBehindPlanets", string>} palettes A pixel for each kind
 *   of terrain, under each of 256 sets of flags.
 */

/**
 * The gradient of a noise at one corner of its lattice, in thousandths, if it is known.
 * @typedef {(noise: "perlin" | "biomebase", x: number, y: number, scale: number) => Coord | null} GradientSource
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
 * Some planets. Each text is a little-endian array in base 64.
 * @typedef {object} PlanetTable
 * @property {string} places Two 32-bit integers each.
 * @property {string} ids 32 bytes each.
 * @property {string} profileNumbers 16 bits each.
 * @property {Profile[]} profiles Those that follow the profiles of earlier tables.
 */

/** @typedef {{x: number, y: number, profile: Profile, ids: Uint8Array, idStart: number}} Planet */

/**
 * Times are in seconds.
 * @typedef {{time: number, arrives: number, from: Coord, to: Coord, captures: boolean, abandons: boolean}} Move
 * @typedef {{seconds: number, moves: Move[], owned: number, isRoute: boolean, outcome: string}} Opening
 */

/**
 * @typedef {object} Home
 * @property {Coord} at
 * @property {number | null} number Its rank, or that of a mark.
 * @property {string} result Its score with the unit, or what stands in place of one.
 * @property {string} reasons
 * @property {string} details What is shown once it is chosen.
 * @property {string | null} link
 * @property {Opening | null} opening
 */

/**
 * @typedef {object} HomeList
 * @property {string} title
 * @property {string[]} remarks What to read before the list.
 * @property {string | null} linkAdvice How to use links that lack the game's address.
 * @property {Home[]} homes
 * @property {string[]} footnotes
 */

export {};
