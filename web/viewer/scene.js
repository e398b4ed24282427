// Drawing one frame of the map.

/** @import { Coord, HomeRow, OpeningData, Profile, ShapeGroup, WorldData } from "../generated/types.js" */
/** @import { GradientSource } from "./noise.js" */
/** @import { Planet } from "./planets.js" */
/** @import { Point } from "./camera.js" */
import { Badges } from "./badges.js";
import { Camera } from "./camera.js";
import { Cells } from "./cells.js";
import { contextOf } from "./dom.js";
import { Overlay } from "./overlay.js";
import { Pen } from "./pen.js";
import { Planets } from "./planets.js";
import { drawShapes } from "./shapes.js";
import { ShownPlanets } from "./shown.js";
import { Terrain } from "./terrain.js";

/**
 * What the user has chosen to see.
 * @typedef {object} Choices
 * @property {(profile: Profile) => boolean} passes
 * @property {HomeRow[]} homes
 * @property {OpeningData | null} opening
 * @property {ShapeGroup[]} shapes The overlay, which includes the opening's shapes.
 * @property {Coord | null} pin
 * @property {number} time The time in the opening, in seconds.
 * @property {Planet | null} planet The planet whose range is shown.
 * @property {{ends: Coord[], length: string}} ruler
 * @property {boolean} hasCrosshair
 */

export class Scene {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WorldData} world
   * @param {GradientSource} gradientAt
   */
  constructor(canvas, world, gradientAt) {
    this.canvas = canvas;
    this.camera = new Camera(world);
    this.cells = new Cells(world, gradientAt);
    this.terrain = new Terrain(this.cells, world.colouring);
    this.planets = new Planets();
    this.shown = new ShownPlanets(this.planets, this.camera, world.style);
    this.badges = new Badges(this.camera, this.shown);
    this.pen = new Pen(contextOf(canvas), world.style);
    this.overlay = new Overlay(this.pen, this.camera);
  }

  /** Gives the camera the canvas's current size. */
  measure() {
    this.camera.width = this.canvas.clientWidth || 1;
    this.camera.height = this.canvas.clientHeight || 1;
  }

  /** @type {(choices: Choices, budget?: number) => boolean} Returns whether the terrain is complete. */
  draw({ passes, homes, opening, shapes, pin, time, planet, ruler, hasCrosshair }, budget) {
    const { canvas, camera, shown, overlay, pen } = this;
    const { context } = pen;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.fillStyle = pen.colours.background;
    context.fillRect(0, 0, width, height);
    const isComplete = this.terrain.draw(context, camera, budget);

    context.scale(width / camera.width, height / camera.height);
    overlay.rims();
    shown.choose(passes);
    shown.draw(pen);
    if (opening) overlay.voyages(opening, time);
    drawShapes(pen, camera, shapes, time);
    if (pin) overlay.pin(pin);
    if (planet) overlay.range(planet, shown.radiusOf(planet));
    this.badges.place(homes);
    this.badges.draw(pen);
    if (ruler.ends.length > 0) overlay.ruler(ruler.ends, ruler.length);
    if (hasCrosshair) overlay.crosshair();
    overlay.scale();
    return isComplete;
  }

  /**
   * Finds the nearest planet or home, if any is within `slack` pixels.
   * @type {(point: Point, slack: number) => {planet?: Planet, home?: HomeRow}}
   */
  pick(point, slack) {
    const planet = this.shown.nearest(point, slack);
    const home = this.badges.nearest(point, slack);
    if (!home || !planet) return home ?? planet ?? {};
    // A point inside a planet's symbol means that planet, unless a home's badge covers the symbol there.
    const isInPlanet = planet.distance < this.shown.radiusOf(planet.planet) && !this.badges.nearest(point, 0);
    return !isInPlanet && home.distance < planet.distance ? home : planet;
  }
}
