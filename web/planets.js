// Finding and drawing planets. A planet is known by its number, which is its position in the records.

/** @import { Camera } from "./camera.js" */
/** @import { Profile } from "./data.js" */
import { data, unpack } from "./data.js";
import { TAKEN, TEXT } from "./dom.js";
import { locationId } from "./hash.js";

/** Each planet that is drawn has at least this many square pixels of the screen. */
const PIXELS_PER_PLANET = 220;
/** However little is scanned, this many planets may be drawn. */
const LEAST_PLANET_BUDGET = 200;
/** Space for planets is counted in squares of the screen with this side, in pixels. */
const BLOCK = 32;
/** Planets this many pixels off the screen may still show in part. */
const MARGIN = 20;

/** A planet's record has these fields. */
const [X, Y, PROFILE, ID_END] = [0, 1, 2, 3];
const RECORD_LENGTH = 4;
const ID_END_DIGITS = 8;

const records = unpack(data.planets?.records ?? "");
export const profiles = data.planets?.profiles ?? [];
/** The number of each level's first planet, and at the end the number of planets. */
const levelStarts = [0];
for (const count of data.planets?.counts ?? []) levelStarts.push(levelStarts[levelStarts.length - 1] + count);

/** @type {(planet: number, field: number) => number} */
const fieldOf = (planet, field) => records[RECORD_LENGTH * planet + field];

/** @type {(planet: number) => {x: number, y: number, profile: Profile}} */
export function planetAt(planet) {
  return { x: fieldOf(planet, X), y: fieldOf(planet, Y), profile: profiles[fieldOf(planet, PROFILE)] };
}

/** @type {(test: (planet: number) => boolean) => number | null} */
function findPlanet(test) {
  for (let planet = 0; planet < records.length / RECORD_LENGTH; planet++) if (test(planet)) return planet;
  return null;
}

/** @type {(x: number, y: number) => number | null} */
export const findByPlace = (x, y) => findPlanet((planet) => fieldOf(planet, X) === x && fieldOf(planet, Y) === y);

/**
 * Only the planets whose records end in the same digits are hashed, so `end` should have at least four.
 * @param {string} start An id's first hex digits.
 * @param {string} end Its last ones.
 * @returns {number | null}
 */
export function findById(start, end) {
  const storedDigits = end.slice(-ID_END_DIGITS);
  const storedNumber = Number.parseInt(storedDigits, 16);
  const modulus = 16 ** storedDigits.length;
  return findPlanet((planet) => {
    if ((fieldOf(planet, ID_END) >>> 0) % modulus !== storedNumber) return false;
    const id = locationId(fieldOf(planet, X), fieldOf(planet, Y));
    return id.startsWith(start) && id.endsWith(end);
  });
}

/** @type {(level: number, x: number) => number} The first planet of a level that is not west of x. */
function firstFrom(level, x) {
  let low = levelStarts[level];
  let high = levelStarts[level + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fieldOf(middle, X) < x) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** By type: the distances of a polygon's corners, and how far it is turned. A plain planet is round. */
const SHAPES = [
  null,
  { corners: [1.35, 1.35, 1.35], turn: 0 },
  { corners: [1.25, 1.25, 1.25, 1.25], turn: 0.5 },
  { corners: [1.45, 0.95, 1.45, 0.95], turn: 0 },
  { corners: [1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], turn: 0 },
];

/** @type {(context: CanvasRenderingContext2D, type: number, x: number, y: number, radius: number) => void} */
export function fillShape(context, type, x, y, radius) {
  const shape = SHAPES[type];
  context.beginPath();
  if (!shape) context.arc(x, y, radius, 0, 2 * Math.PI);
  shape?.corners.forEach((reach, index) => {
    const angle = (2 * Math.PI * (index + shape.turn)) / shape.corners.length;
    context.lineTo(x + radius * reach * Math.sin(angle), y - radius * reach * Math.cos(angle));
  });
  context.fill();
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string) => void} */
export function strokeCircle(context, x, y, radius, colour) {
  context.strokeStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, reach: number) => void} */
export function strokeCross(context, x, y, reach) {
  context.strokeStyle = TAKEN;
  context.beginPath();
  for (const slant of [-reach, reach]) {
    context.moveTo(x - reach, y - slant);
    context.lineTo(x + reach, y + slant);
  }
  context.stroke();
}

/** The planets on the screen: the largest that pass the filter, as many as there is space for. */
export class ShownPlanets {
  constructor() {
    /** Whether each profile passes the filter. */
    this.passes = profiles.map(() => true);
    /** @type {number[]} The largest first. */
    this.planets = [];
    this.leastLevel = 0;
    /** Whether planets that pass were left out for lack of space. */
    this.isCrowded = false;
    this.leastRadius = 2;
  }

  /** @type {(test: (profile: Profile) => boolean) => void} */
  filter(test) {
    this.passes = profiles.map(test);
  }

  /** @type {(planet: number) => number} */
  radiusOf(planet) {
    const { level } = profiles[fieldOf(planet, PROFILE)];
    return this.leastRadius * (1 + 0.7 * Math.max(0, Math.min(6, level - this.leastLevel)));
  }

  /** @type {(camera: Camera) => void} */
  choose(camera) {
    this.planets = [];
    this.leastLevel = 0;
    this.isCrowded = false;
    // Only the blocks that have planets count, since the rest of the screen may be unscanned.
    const blocks = new Set();
    const blockOf = (/** @type {number} */ coordinate) => Math.floor((coordinate * camera.zoom) / BLOCK);
    for (let level = levelStarts.length - 2; level >= 0 && !this.isCrowded; level--) {
      const found = this.inView(camera, level);
      for (const planet of found) blocks.add((blockOf(fieldOf(planet, X)) << 12) + blockOf(fieldOf(planet, Y)));
      const budget = Math.max(LEAST_PLANET_BUDGET, (blocks.size * BLOCK * BLOCK) / PIXELS_PER_PLANET);
      const budgetLeft = budget - this.planets.length;
      this.isCrowded = found.length > budgetLeft;
      // A level is shown whole or not at all, unless little else would be left.
      if (this.isCrowded && 50 * this.planets.length > budgetLeft) this.leastLevel = level + 1;
      else {
        const oneIn = Math.ceil(found.length / budgetLeft);
        for (const planet of found) if ((fieldOf(planet, ID_END) >>> 0) % oneIn === 0) this.planets.push(planet);
        if (this.isCrowded) this.leastLevel = level;
      }
    }
    this.leastRadius = this.isCrowded ? 1.6 : Math.max(1.6, Math.min(5, 1.2 + 3 * Math.sqrt(camera.zoom)));
  }

  /**
   * One level's planets that are in view and pass the filter. If larger ones are shown already, it stops once
   * it has far too many to add.
   * @type {(camera: Camera, level: number) => number[]}
   */
  inView(camera, level) {
    const first = firstFrom(level, camera.worldX(-MARGIN));
    const end = firstFrom(level, camera.worldX(camera.width + MARGIN));
    const south = camera.worldY(camera.height + MARGIN);
    const north = camera.worldY(-MARGIN);
    const limit = this.planets.length > 0 ? (8 * camera.width * camera.height) / PIXELS_PER_PLANET : Infinity;
    const found = [];
    for (let planet = first; planet < end && found.length < limit; planet++) {
      const y = fieldOf(planet, Y);
      if (y >= south && y <= north && this.passes[fieldOf(planet, PROFILE)]) found.push(planet);
    }
    return found;
  }

  /** @type {(context: CanvasRenderingContext2D, camera: Camera) => void} */
  draw(context, camera) {
    context.lineWidth = 1.3;
    for (const planet of this.planets) {
      const { x, y, profile } = planetAt(planet);
      const left = camera.screenX(x);
      const top = camera.screenY(y);
      const radius = this.radiusOf(planet);
      context.fillStyle = data.colours.biome[profile.biome];
      fillShape(context, profile.type, left, top, radius);
      if (profile.origin !== "mined") strokeCircle(context, left, top, 1.4 * radius + 4, TEXT);
      if (profile.isTaken) strokeCross(context, left, top, radius + 2);
    }
  }

  /** @type {(camera: Camera, left: number, top: number, slack: number) => number | null} */
  under(camera, left, top, slack) {
    let nearest = null;
    let leastGap = slack;
    for (const planet of this.planets) {
      const { x, y } = planetAt(planet);
      const gap = Math.hypot(camera.screenX(x) - left, camera.screenY(y) - top) - this.radiusOf(planet);
      if (gap < leastGap) {
        nearest = planet;
        leastGap = gap;
      }
    }
    return nearest;
  }
}
