// The camera says which part of the world is in view. Screen positions are in CSS pixels, and north is up.

/** @import { Coord, Rect, WorldData } from "../generated/types.js" */

/** @typedef {[left: number, top: number]} Point A position on the screen, in CSS pixels. */

const MAX_ZOOM = 24;
const FLIGHT_MILLISECONDS = 700;
/** A target's sights and label reach this many pixels from it. */
const TARGET_ROOM = 44;

/** @type {(value: number) => number} */
const onPlane = (value) => Math.max(-(2 ** 31), Math.min(2 ** 31, value));

export class Camera {
  /** @param {WorldData} world */
  constructor(world) {
    this.world = world;
    /** The coordinates in the middle of the view. */
    this.x = 0;
    this.y = 0;
    /** How many pixels one unit of distance takes on the screen. */
    this.zoom = 1;
    this.width = 1;
    this.height = 1;
    /** @type {{from: number[], to: number[], start: number} | null} */
    this.flight = null;
  }

  /** @type {(x: number) => number} Returns the screen position of the middle of a cell. */
  screenX = (x) => this.width / 2 + (x + 0.5 - this.x) * this.zoom;

  /** @type {(y: number) => number} */
  screenY = (y) => this.height / 2 - (y + 0.5 - this.y) * this.zoom;

  /** @type {(left: number) => number} */
  worldX = (left) => this.x + (left - this.width / 2) / this.zoom;

  /** @type {(top: number) => number} */
  worldY = (top) => this.y - (top - this.height / 2) / this.zoom;

  /** @type {(at: Coord) => Point} */
  pointOf = ([x, y]) => [this.screenX(x), this.screenY(y)];

  /** @type {(point: Point) => Coord} */
  cellUnder = ([left, top]) => [Math.floor(this.worldX(left)), Math.floor(this.worldY(top))];

  /** @returns {Point} */
  get middle() {
    return [this.width / 2, this.height / 2];
  }

  /** @returns {Rect} The cells in view. */
  get bounds() {
    const [x0, y0] = this.cellUnder([0, this.height]).map(onPlane);
    const [x1, y1] = [this.worldX(this.width), this.worldY(0)].map(Math.ceil).map(onPlane);
    return [x0, y0, x1, y1];
  }

  /**
   * @param {number[]} bounds
   * @returns {[x: number, y: number, zoom: number]} The closest view that shows all of `bounds`, with room for the
   *   symbol of each target inside them.
   */
  fitting([x0, y0, x1, y1]) {
    const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
    const [across, up] = [this.width, this.height].map((side) => Math.max(side / 4, side / 2 - TARGET_ROOM));
    const targets = this.world.targets.filter((at) => at[0] >= x0 && at[0] < x1 && at[1] >= y0 && at[1] < y1);
    const limits = targets.map((at) => Math.min(across / Math.abs(at[0] + 0.5 - x), up / Math.abs(at[1] + 0.5 - y)));
    return [x, y, Math.min(this.width / (x1 - x0), this.height / (y1 - y0), ...limits)];
  }

  /** @type {(zoom: number) => number} */
  limited(zoom) {
    const { radius, view } = this.world;
    const whole = this.fitting([-radius, -radius, radius, radius])[2];
    return Math.min(MAX_ZOOM, Math.max(Math.min(whole, this.fitting(view)[2]) / 4, zoom));
  }

  /** @type {(x: number, y: number, zoom: number) => void} */
  jump(x, y, zoom) {
    this.x = onPlane(x);
    this.y = onPlane(y);
    this.zoom = this.limited(zoom);
    this.flight = null;
  }

  /** @type {(right: number, down: number) => void} Drags the map by some pixels. */
  pan(right, down) {
    this.jump(this.x - right / this.zoom, this.y + down / this.zoom, this.zoom);
  }

  /** @type {(factor: number, left?: number, top?: number) => void} Zooms about a point of the screen. */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const zoom = this.limited(this.zoom * factor);
    const x = this.worldX(left);
    const y = this.worldY(top);
    const shrinkage = this.zoom / zoom;
    this.jump(x + (this.x - x) * shrinkage, y + (this.y - y) * shrinkage, zoom);
  }

  /** @type {(x: number, y: number, zoom: number) => void} */
  fly(x, y, zoom) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.jump(x, y, zoom);
    else this.flight = { from: [this.x, this.y, this.zoom], to: [x, y, this.limited(zoom)], start: performance.now() };
  }

  /** Moves the camera along its flight, if it is flying to a new view. */
  advance() {
    if (!this.flight) return;
    const { from, to, start } = this.flight;
    const done = Math.min(1, (performance.now() - start) / FLIGHT_MILLISECONDS);
    const eased = done * done * (3 - 2 * done);
    const zoom = from[2] * (to[2] / from[2]) ** eased;
    // The camera moves in step with the change in the view's width. This keeps the destination on the screen.
    const alike = Math.abs(to[2] / from[2] - 1) < 0.01;
    const moved = alike ? eased : (1 / zoom - 1 / from[2]) / (1 / to[2] - 1 / from[2]);
    const flight = done < 1 ? this.flight : null;
    this.jump(from[0] + (to[0] - from[0]) * moved, from[1] + (to[1] - from[1]) * moved, zoom);
    this.flight = flight;
  }

  /**
   * The address's fields for the view. During a flight, they give the destination.
   * @returns {Record<string, string>}
   */
  fields() {
    const [x, y, zoom] = this.flight?.to ?? [this.x, this.y, this.zoom];
    const tenths = (/** @type {number} */ value) => `${Math.round(10 * value) / 10}`;
    return { x: tenths(x), y: tenths(y), zoom: `${Number(zoom.toPrecision(4))}` };
  }

  /**
   * Shows the view that the fields give, or else the world's default view.
   * @type {(fields: URLSearchParams) => void}
   */
  restore(fields) {
    const [x, y, zoom] = ["x", "y", "zoom"].map((name) => Number.parseFloat(fields.get(name) ?? ""));
    if (Number.isFinite(x + y + zoom) && zoom > 0) this.jump(x, y, zoom);
    else this.jump(...this.fitting(this.world.view));
  }
}
