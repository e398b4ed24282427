// Draws the homes on the map. Each home is a gold dot, with a line to a badge that shows its number.

/** @import { Camera, Point } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { ShownPlanets } from "./shown.js" */
/** @import { HomeRow } from "../generated/types.js" */
import { BADGE_RADIUS } from "./pen.js";

/**
 * The positions that a badge may take, relative to its home, nearest first. Each position is nearly opposite the
 * previous position.
 */
const BADGE_OFFSETS = Array.from({ length: 96 }, (_, step) => {
  const angle = 0.6 + (step * 7 * Math.PI) / 6;
  const distance = 26 + 10 * Math.floor(step / 12);
  return [distance * Math.cos(angle), -distance * Math.sin(angle)];
});
/** To avoid covering a planet, a badge tries only this many of the nearest positions. */
const OFFSETS_TO_AVOID_PLANETS = 36;
/** Only planets within this many pixels of a home can be in the way of its badge. */
const BADGE_REACH = 70;

/** @type {(a: number[], b: number[]) => number} */
const gapBetween = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Badges {
  /**
   * @param {Camera} camera
   * @param {ShownPlanets} shown
   */
  constructor(camera, shown) {
    this.camera = camera;
    this.shown = shown;
    /** @type {{home: HomeRow, dot: Point, at: Point}[]} Where each badge was last drawn. */
    this.badges = [];
    /**
     * The position of each home's badge. A badge stays there while that position is free.
     * @type {Map<string, number>}
     */
    this.offsets = new Map();
  }

  /** @type {(point: number[], margin: number) => boolean} */
  isOnScreen([left, top], margin) {
    return left >= margin && top >= margin && left <= this.camera.width - margin && top <= this.camera.height - margin;
  }

  /** @type {(homes: HomeRow[]) => void} */
  place(homes) {
    const { camera, shown } = this;
    const inView = homes.filter((home) => this.isOnScreen(camera.pointOf(home.at), 0));
    const dots = inView.map((home) => camera.pointOf(home.at));
    const planets = inView.length > 0 && !camera.flight ? shown.planets.map((planet) => shown.pointOf(planet)) : [];
    this.badges = [];
    for (const [index, home] of inView.entries()) {
      const dot = dots[index];
      const near = planets.filter(([x, y]) => Math.abs(x - dot[0]) < BADGE_REACH && Math.abs(y - dot[1]) < BADGE_REACH);
      /** @type {(offset: number) => Point} */
      const pointAt = (offset) => [dot[0] + BADGE_OFFSETS[offset][0], dot[1] + BADGE_OFFSETS[offset][1]];
      /** @type {(offset: number, obstacles: Point[]) => boolean} */
      const isClearOf = (offset, obstacles) =>
        obstacles.every((obstacle) => gapBetween(obstacle, pointAt(offset)) > BADGE_RADIUS + 5);
      const isFree = (/** @type {number} */ offset) =>
        this.isOnScreen(pointAt(offset), BADGE_RADIUS) &&
        isClearOf(offset, dots) &&
        this.badges.every((badge) => gapBetween(badge.at, pointAt(offset)) > 2 * BADGE_RADIUS + 3);
      const tries = [this.offsets.get(`${home.at}`) ?? 0, ...BADGE_OFFSETS.keys()];
      const offset =
        tries.find((offset) => offset < OFFSETS_TO_AVOID_PLANETS && isFree(offset) && isClearOf(offset, near)) ??
        tries.find(isFree) ??
        0;
      this.offsets.set(`${home.at}`, offset);
      this.badges.push({ home, dot, at: pointAt(offset) });
    }
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    const { gold, outline } = pen.colours;
    for (const { dot, at } of this.badges) pen.edgedLine(dot, at, gold, 1.3);
    for (const { home, dot, at } of this.badges) {
      pen.disc(dot, 4.5, outline);
      pen.disc(dot, 3, gold);
      pen.badge(at, `${home.number ?? "•"}`);
    }
  }

  /**
   * Finds the home whose badge or dot is nearest to a point.
   * @type {(point: Point, slack: number) => {home: HomeRow, distance: number} | null}
   */
  nearest(point, slack) {
    const candidates = this.badges.flatMap(({ home, dot, at }) => [
      { home, distance: gapBetween(at, point), reach: BADGE_RADIUS + slack },
      { home, distance: gapBetween(dot, point), reach: slack },
    ]);
    return (
      candidates.filter(({ distance, reach }) => distance < reach).sort((a, b) => a.distance - b.distance)[0] ?? null
    );
  }
}
