// Draws the viewer's own marks: the rims, a planet's range, voyages in flight, a pin, the ruler and the scale.

/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Coord, OpeningData } from "../generated/types.js" */
/** @import { Planet } from "./planets.js" */
import { counted } from "./dom.js";
import { partWay } from "./shapes.js";

export class Overlay {
  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
    this.colours = pen.colours;
  }

  /** @type {(center: Coord, radius: number, colour: string, dashed: boolean) => void} */
  ring(center, radius, colour, dashed) {
    const { camera } = this;
    const { context } = this.pen;
    const [left, top] = camera.pointOf(center);
    // Only the arc in view is drawn: the whole circle may be millions of pixels long.
    const distanceToView = Math.hypot(camera.width / 2 - left, camera.height / 2 - top);
    const viewRadius = Math.hypot(camera.width, camera.height) / 2;
    if (Math.abs(distanceToView - radius * camera.zoom) > viewRadius) return;
    const angleToView = Math.atan2(camera.height / 2 - top, camera.width / 2 - left);
    const sweep = distanceToView > viewRadius ? Math.asin(viewRadius / distanceToView) : Math.PI;
    context.setLineDash(dashed ? [6, 6] : []);
    context.beginPath();
    for (let step = -120; step <= 120; step++) {
      const angle = angleToView + (sweep * step) / 120;
      context.lineTo(left + radius * camera.zoom * Math.cos(angle), top + radius * camera.zoom * Math.sin(angle));
    }
    this.pen.stroke(colour, 1.5);
    context.setLineDash([]);
  }

  rims() {
    const { radius, innerRadius } = this.camera.world;
    this.ring([0, 0], radius, this.colours.rim, false);
    if (innerRadius > 0) this.ring([0, 0], innerRadius, this.colours.rim, true);
  }

  /**
   * Draws rings at the distances where a half and a quarter of the planet's energy would arrive.
   * @type {(planet: Planet, radius: number) => void}
   */
  range({ x, y, profile }, radius) {
    const { pen, camera, colours } = this;
    const [left, top] = camera.pointOf([x, y]);
    // The planet is drawn here too, because the filter or the zoom may have hidden it.
    pen.planet(profile.type, [left, top], radius, pen.style.biomeColours[profile.biome]);
    pen.circle([left, top], 1.4 * radius + 3, colours.text, 2);
    for (const { percent, distance } of profile.sendRings) {
      if (distance * camera.zoom < 16) continue;
      this.ring([x, y], distance, colours.text, true);
      pen.label(`${percent}%`, [left, top - distance * camera.zoom], colours.text);
    }
  }

  /**
   * Draws the voyages that are in flight at `time`, apart from the captures, which the plan's own shapes show.
   * @type {(opening: OpeningData, time: number) => void}
   */
  voyages({ moves }, time) {
    const { pen, camera, colours } = this;
    for (const move of moves.filter((move) => !move.captures && move.time <= time && time < move.arrives)) {
      const [from, to] = [move.from, move.to].map(camera.pointOf);
      const head = partWay(from, to, (time - move.time) / (move.arrives - move.time));
      pen.line(from, head, `${colours.text}38`, 1);
      pen.disc(head, 1.5, colours.text);
    }
  }

  /** @type {(at: Coord) => void} Marks a selected place that has no planet. */
  pin(at) {
    const { pen, colours } = this;
    const [x, y] = this.camera.pointOf(at);
    pen.edgedLine([x, y], [x, y - 16], colours.text, 2);
    pen.disc([x, y - 20], 7, colours.outline);
    pen.disc([x, y - 20], 5.5, colours.text);
  }

  /** @type {(ends: Coord[], length: string) => void} Draws the ruler, which may have only one end so far. */
  ruler(ends, length) {
    const { pen, colours } = this;
    const [from, to = from] = ends.map(this.camera.pointOf);
    pen.edgedLine(from, to, colours.feed, 2);
    for (const end of [from, to]) pen.circle(end, 5, colours.feed, 2);
    pen.label(length, [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 - 14], colours.text, 13);
  }

  /** Marks the middle of the view, which is where Enter selects. */
  crosshair() {
    const [x, y] = this.camera.middle;
    this.pen.edgedLine([x - 9, y], [x + 9, y], this.colours.text, 1);
    this.pen.edgedLine([x, y - 9], [x, y + 9], this.colours.text, 1);
  }

  scale() {
    const { pen, camera, colours } = this;
    const most = Math.min(130, camera.width / 4) / camera.zoom;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
    const right = 14 + length * camera.zoom;
    const top = camera.height - 14;
    pen.edgedLine([14, top], [right, top], colours.text, 2);
    const text = counted(length, "unit");
    pen.label(text, [Math.max(14 + 3.6 * text.length, (14 + right) / 2), top - 12], colours.text);
  }
}
