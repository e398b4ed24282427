// Chooses and draws the planets on the screen. Of the planets that pass the filter, as many are shown as there is space
// for, starting with the largest.

/** @import { Camera, Point } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Planet, Planets } from "./planets.js" */
/** @import { Profile, Style } from "../generated/types.js" */
import { idEndOf, LEVELS } from "./planets.js";

/** Each planet that is drawn has at least this many square pixels of the screen. */
const PIXELS_PER_PLANET = 220;
/** However little is scanned, this many planets may be drawn. */
const LEAST_PLANET_BUDGET = 200;
/** To count the space for planets, the screen is divided into square blocks that are this many pixels wide. */
const BLOCK = 32;
/** Planets this many pixels off the screen may still show in part. */
const MARGIN = 20;
/**
 * The style gives sizes in thousandths of a PNG. On the screen, each thousandth takes this many pixels, so that planets
 * are large enough to tap.
 */
const SCREEN_UNIT = 1.3;
/** Labels keep this far apart, in pixels. */
const LABEL_GAP = 30;

export class ShownPlanets {
  /**
   * @param {Planets} all
   * @param {Camera} camera
   * @param {Style} style
   */
  constructor(all, camera, style) {
    this.all = all;
    this.camera = camera;
    this.style = style;
    /** @type {Planet[]} The largest first. */
    this.planets = [];
    this.leastLevel = 0;
    /** Whether some planets that pass the filter were left out for lack of space. */
    this.isCrowded = false;
    this.leastRadius = 2;
  }

  /** @type {(planet: Planet) => number} */
  radiusOf({ profile }) {
    return this.leastRadius * this.style.sizes.growth[Math.max(0, profile.level - this.leastLevel)];
  }

  /** @type {(planet: Planet) => Point} */
  pointOf({ x, y }) {
    return [this.camera.screenX(x), this.camera.screenY(y)];
  }

  /** @type {(passes: (profile: Profile) => boolean) => void} */
  choose(passes) {
    this.planets = [];
    this.leastLevel = 0;
    this.isCrowded = false;
    // Only the blocks that have planets count, since the rest of the screen may be unscanned.
    const blocks = new Set();
    const blockOf = (/** @type {number} */ coordinate) => Math.floor((coordinate * this.camera.zoom) / BLOCK);
    for (let level = LEVELS - 1; level >= 0 && !this.isCrowded; level--) {
      const found = this.inView(level, passes);
      for (const { x, y } of found) blocks.add((blockOf(x) << 12) + blockOf(y));
      const budget = Math.max(LEAST_PLANET_BUDGET, (blocks.size * BLOCK * BLOCK) / PIXELS_PER_PLANET);
      const budgetLeft = budget - this.planets.length;
      this.isCrowded = found.length > budgetLeft;
      // A level is shown whole or not at all. The exception is when the higher levels would leave the screen almost
      // empty: then a sample of this level is shown.
      if (this.isCrowded && 50 * this.planets.length > budgetLeft) this.leastLevel = level + 1;
      else {
        const oneIn = Math.ceil(found.length / budgetLeft);
        for (const planet of found) if (idEndOf(planet) % oneIn === 0) this.planets.push(planet);
        if (this.isCrowded) this.leastLevel = level;
      }
    }
    const { leastRadii, radiusInSpacings } = this.style.sizes;
    const spacing = BLOCK * Math.sqrt(blocks.size / Math.max(1, this.planets.length));
    const radius = this.isCrowded ? leastRadii[0] : spacing * radiusInSpacings;
    this.leastRadius = SCREEN_UNIT * Math.max(leastRadii[0], Math.min(leastRadii[1], radius));
  }

  /**
   * Returns one level's planets that are in view and pass the filter. If larger planets are already shown, the search
   * stops once it has found far more planets than could be added.
   * @type {(level: number, passes: (profile: Profile) => boolean) => Planet[]}
   */
  inView(level, passes) {
    const { all, camera } = this;
    const first = all.firstFrom(level, camera.worldX(-MARGIN));
    const end = all.firstFrom(level, camera.worldX(camera.width + MARGIN));
    const south = camera.worldY(camera.height + MARGIN);
    const north = camera.worldY(-MARGIN);
    const limit = this.planets.length > 0 ? (8 * camera.width * camera.height) / PIXELS_PER_PLANET : Infinity;
    const found = [];
    for (let index = first; index < end && found.length < limit; index++) {
      const planet = all.byLevel[level][index];
      if (planet.y >= south && planet.y <= north && passes(planet.profile)) found.push(planet);
    }
    return found;
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    for (const planet of this.planets) {
      const { type, biome, origin, isTaken } = planet.profile;
      const at = this.pointOf(planet);
      const radius = this.radiusOf(planet);
      pen.planet(type, at, radius, this.style.biomeColours[biome]);
      if (origin !== "mined") pen.revealedRing(at, radius);
      if (isTaken) pen.takenCross(at, radius);
    }
    this.drawLabels(pen);
  }

  /** @type {(pen: Pen) => void} Where two labels would crowd each other, only the larger planet gets a label. */
  drawLabels(pen) {
    /** @type {Point[]} */
    const used = [];
    for (const planet of this.planets) {
      const { level, biome } = planet.profile;
      if (level < this.style.sizes.labelledLevel) break;
      const [x, y] = this.pointOf(planet);
      if (used.some(([left, top]) => Math.abs(left - x) < LABEL_GAP && Math.abs(top - y) < LABEL_GAP)) continue;
      used.push([x, y]);
      pen.label(`L${level}`, [x + 1.3 * this.radiusOf(planet) + 10, y], this.style.biomeColours[biome], 11);
    }
  }

  /**
   * Finds the nearest planet whose edge is within `slack` pixels of a point.
   * @type {(point: Point, slack: number) => {planet: Planet, distance: number} | null}
   */
  nearest([left, top], slack) {
    let nearest = null;
    for (const planet of this.planets) {
      const distance = Math.hypot(this.camera.screenX(planet.x) - left, this.camera.screenY(planet.y) - top);
      if (distance < (nearest?.distance ?? Infinity) && distance < this.radiusOf(planet) + slack)
        nearest = { planet, distance };
    }
    return nearest;
  }
}
