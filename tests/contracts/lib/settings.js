// The settings of the games that are deployed. Their keys follow from the seed.

import { decodeInitializers } from "@darkforest_eth/settings";
import { seededNumber } from "./seed.js";
import { ARENA_HASH_ROUNDS, fieldElement, ROUND_5_HASH_ROUNDS, Universe } from "./universe.js";

/** @import { Coord } from "./universe.js" */
/** @typedef {ReturnType<typeof decodeInitializers>} Settings */
/** @typedef {ReturnType<typeof raceSettings>} RaceSettings */

/**
 * One kind of space's weights of the five planet types, for levels 0 to 9. The last row given is repeated.
 * @param {number[][]} fromLevel1
 */
const typeWeights = (...fromLevel1) => [
  [1, 0, 0, 0, 0],
  ...Array.from({ length: 9 }, (_, row) => fromLevel1[Math.min(row, fromLevel1.length - 1)]),
];

/** Where round 5 differs from the defaults of the game's settings package, apart from its keys and its pause. */
const ROUND_5 = {
  ADMIN_CAN_ADD_PLANETS: true,
  WORLD_RADIUS_MIN: 12000,
  PLANET_RARITY: 12000,
  PERLIN_LENGTH_SCALE: 16384,
  PERLIN_THRESHOLD_1: 14,
  PERLIN_THRESHOLD_3: 19,
  INIT_PERLIN_MIN: 13,
  INIT_PERLIN_MAX: 14,
  BIOME_THRESHOLD_1: 14,
  SPACE_JUNK_LIMIT: 2000,
  SILVER_SCORE_VALUE: 10,
  ARTIFACT_POINT_VALUES: [0, 100000, 200000, 500000, 20000000, 50000000],
  PLANET_TYPE_WEIGHTS: [
    typeWeights([13, 2, 0, 1, 0], [13, 2, 0, 1, 0], [13, 2, 0, 0, 1]),
    typeWeights([13, 2, 1, 0, 0], [12, 2, 1, 1, 0], [11, 2, 1, 1, 1], [12, 2, 1, 0, 1]),
    typeWeights([10, 4, 2, 0, 0], [10, 4, 1, 1, 0], [8, 4, 1, 2, 1]),
    typeWeights([11, 4, 1, 0, 0], [11, 4, 1, 0, 0], [7, 4, 2, 2, 1]),
  ],
};

/** Changes that shrink round 5 to about 800 planets in three million cells, which a CPU hashes in seconds. */
export const SMALL_WORLD = {
  WORLD_RADIUS_MIN: 1000,
  WORLD_RADIUS_LOCKED: true,
  PLANET_RARITY: 4000,
  PERLIN_LENGTH_SCALE: 512,
};

/** A change that makes a quarter of the planets above level 0 foundries, so that any keys give artifacts to collect. */
export const MANY_FOUNDRIES = { PLANET_TYPE_WEIGHTS: Array(4).fill(typeWeights([7, 3, 4, 2, 0])) };

/** A world is used only if at least this many of the sampled places are ground on which a player may start. */
const LEAST_SPAWN_SAMPLES = 10;
const SAMPLES = 100;
const MOST_TERRAIN_KEYS = 200;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Round 5, unpaused, with fresh keys. Many terrain keys give a world with little or no ground to start on, so they are
 * drawn until one gives enough, as a game's host would do.
 * @param {Record<string, unknown>} changes Settings that replace round 5's.
 * @returns {Settings}
 */
export function round5Settings(changes = {}) {
  for (let draw = 0; draw < MOST_TERRAIN_KEYS; draw++) {
    const settings = decodeInitializers({ ...ROUND_5, ...freshKeys(draw), ...changes });
    if ("SPACETYPE_KEY" in changes || hasSpawnArea(settings)) return settings;
  }
  throw new Error(`none of ${MOST_TERRAIN_KEYS} terrain keys gives these settings a spawn area`);
}

/** @param {number} draw */
function freshKeys(draw) {
  return {
    PLANETHASH_KEY: seededNumber("planet key"),
    SPACETYPE_KEY: seededNumber(`terrain key ${draw}`),
    BIOMEBASE_KEY: seededNumber("biome key"),
  };
}

/** @param {Settings} settings */
function hasSpawnArea(settings) {
  const universe = new Universe(settings, ROUND_5_HASH_ROUNDS);
  // A sunflower's spiral spreads the samples evenly over the world.
  const noises = Array.from({ length: SAMPLES }, (_, index) => {
    const distance = settings.WORLD_RADIUS_MIN * Math.sqrt((index + 0.5) / SAMPLES);
    const angle = index * GOLDEN_ANGLE;
    return universe.perlin([Math.round(distance * Math.cos(angle)), Math.round(distance * Math.sin(angle))]);
  });
  const inBand = noises.filter((noise) => noise >= settings.INIT_PERLIN_MIN && noise < settings.INIT_PERLIN_MAX);
  return inBand.length >= LEAST_SPAWN_SAMPLES;
}

/** @type {Coord} */
export const RACE_SPAWN = [-600, -100];
/** @type {Coord} */
export const RACE_TARGET = [600, 100];

/**
 * An Arena race with fresh keys, one spawn and one target.
 *
 * Any keys give a race that can be won. Players may start on any terrain. The spawn's own range reaches the target,
 * whose pirates do not grow back, and a plain planet grows to the energy that victory needs. The planets in between
 * only make the win quicker.
 *
 * Arena's circuits for its 5-round hash are not among the packages, so the lobby checks no proofs.
 * @param {Record<string, unknown>} changes Settings that replace round 5's.
 */
export function raceSettings(changes = {}) {
  const settings = decodeInitializers({
    ...ROUND_5,
    ...SMALL_WORLD,
    ...freshKeys(0),
    DISABLE_ZK_CHECKS: true,
    INIT_PERLIN_MIN: 0,
    INIT_PERLIN_MAX: 32,
    TIME_FACTOR_HUNDREDTHS: 550,
    SPACE_JUNK_LIMIT: 500,
    CAPTURE_ZONES_ENABLED: false,
    ...changes,
  });
  const universe = new Universe(settings, ARENA_HASH_ROUNDS);
  /** @type {(at: Coord, level: number, role: "spawn" | "target") => any} */
  const placed = (at, level, role) => ({
    location: universe.id(at),
    x: fieldElement(at[0]),
    y: fieldElement(at[1]),
    perlin: universe.perlin(at),
    level,
    planetType: 0,
    requireValidLocationId: false,
    isSpawnPlanet: role === "spawn",
    isTargetPlanet: role === "target",
    blockedPlanetIds: [],
  });
  return {
    ...settings,
    INIT_PLANETS: [placed(RACE_SPAWN, 3, "spawn"), placed(RACE_TARGET, 4, "target")],
    MANUAL_SPAWN: true,
    TARGET_PLANETS: true,
    TARGETS_REQUIRED_FOR_VICTORY: 1,
    CLAIM_VICTORY_ENERGY_PERCENT: 50,
    // Percentages for energy cap, energy growth, silver cap, silver growth, range, speed, defense and pirates.
    MODIFIERS: [95, 130, 150, 140, 105, 110, 90, 120],
    SPACESHIPS: [true, true, true, true, true],
    RANDOM_ARTIFACTS: false,
    NO_ADMIN: false,
    CONFIRM_START: false,
    BLOCK_MOVES: false,
    BLOCK_CAPTURE: false,
    TEAMS_ENABLED: false,
    NUM_TEAMS: 0,
    RANKED: false,
  };
}
