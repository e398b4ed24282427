// Every planet that the viewer has been given.

/** @import { Coord, PlanetTable, Profile } from "../generated/types.js" */
import { unpack } from "./dom.js";

/** @typedef {{x: number, y: number, profile: Profile, ids: Uint8Array, idStart: number}} Planet */

export const LEVELS = 10;
const ID_BYTES = 32;

/** @type {(planet: Planet) => string} Returns a planet's id, as 64 hex digits. */
export function idOf({ ids, idStart }) {
  return Array.from(ids.subarray(idStart, idStart + ID_BYTES), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Returns the last two bytes of a planet's id. No rule reads these bytes, so they give a fair sample.
 * @type {(planet: Planet) => number}
 */
export const idEndOf = ({ ids, idStart }) => (ids[idStart + ID_BYTES - 2] << 8) | ids[idStart + ID_BYTES - 1];

export class Planets {
  constructor() {
    /** @type {Profile[]} */
    this.profiles = [];
    /** @type {Planet[][]} */
    this.byLevel = Array.from({ length: LEVELS }, () => []);
    /** @type {Set<number>} The levels whose planets still need sorting by x. */
    this.unsorted = new Set();
    this.count = 0;
  }

  /** @type {(table: PlanetTable) => void} */
  add(table) {
    this.profiles = this.profiles.concat(table.profiles);
    const places = new Int32Array(unpack(table.places).buffer);
    const ids = unpack(table.ids);
    const profileNumbers = new Uint16Array(unpack(table.profileNumbers).buffer);
    for (let index = 0; index < profileNumbers.length; index++) {
      const profile = this.profiles[profileNumbers[index]];
      const x = places[2 * index];
      const planets = this.byLevel[profile.level];
      if (planets.length > 0 && planets[planets.length - 1].x > x) this.unsorted.add(profile.level);
      planets.push({ x, y: places[2 * index + 1], profile, ids, idStart: ID_BYTES * index });
    }
    this.count += profileNumbers.length;
  }

  /** @type {(level: number, x: number) => number} The position of a level's first planet that is not west of x. */
  firstFrom(level, x) {
    const planets = this.byLevel[level];
    if (this.unsorted.delete(level)) planets.sort((a, b) => a.x - b.x);
    let low = 0;
    let high = planets.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (planets[middle].x < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @type {(passes: (profile: Profile) => boolean) => Planet[]} */
  matching(passes) {
    const passing = new Set(this.profiles.filter(passes));
    return this.byLevel.flatMap((planets) => planets.filter(({ profile }) => passing.has(profile)));
  }

  /** @type {(at: Coord) => Planet | null} */
  at([x, y]) {
    for (const [level, planets] of this.byLevel.entries()) {
      const found = planets
        .slice(this.firstFrom(level, x), this.firstFrom(level, x + 1))
        .find((other) => other.y === y);
      if (found) return found;
    }
    return null;
  }

  /**
   * Finds a planet by the first hex digits of its id, and four or more of the last digits.
   * @type {(start: string, end: string) => Planet | null}
   */
  withId(start, end) {
    const idEnd = Number.parseInt(end.slice(-4), 16);
    const matches = (/** @type {Planet} */ planet) =>
      idEndOf(planet) === idEnd && idOf(planet).startsWith(start) && idOf(planet).endsWith(end);
    return this.byLevel.map((planets) => planets.find(matches)).find(Boolean) ?? null;
  }
}
