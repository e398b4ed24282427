// What is drawn over the planets: rims, targets, homes, a planet's range, an opening and the scale.

/** @import { Camera } from "./camera.js" */
/** @import { Coord, Opening } from "./data.js" */
import { data } from "./data.js";
import { figure, GOLD, TEXT } from "./dom.js";
import { fillShape, planetAt, strokeCircle } from "./planets.js";

const BADGE_RADIUS = 10;
const TARGET_RADIUS = 17;

export class Overlay {
  /**
   * @param {CanvasRenderingContext2D} context In CSS pixels.
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    /** @type {{home: number, left: number, top: number}[]} Where the homes' numbers were last drawn. */
    this.badges = [];
  }

  /** @type {(at: Coord) => [number, number]} */
  point = ([x, y]) => [this.camera.screenX(x), this.camera.screenY(y)];

  /** @type {(text: string, left: number, top: number, colour: string) => void} */
  label(text, left, top, colour) {
    const { context } = this;
    Object.assign(context, { font: "bold 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { lineWidth: 3, lineJoin: "round", strokeStyle: "#000", fillStyle: colour });
    if (colour !== "#000") context.strokeText(text, left, top);
    context.fillText(text, left, top);
  }

  /** @type {(from: number[], to: number[], colour: string, width: number) => void} */
  line(from, to, colour, width) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.beginPath();
    this.context.moveTo(from[0], from[1]);
    this.context.lineTo(to[0], to[1]);
    this.context.stroke();
  }

  /** @type {(center: Coord, radius: number, colour: string, dashed: boolean) => void} */
  ring(center, radius, colour, dashed) {
    const { context, camera } = this;
    const [left, top] = this.point(center);
    // Only the arc in view is drawn: a whole one may be millions of pixels round.
    const distanceToView = Math.hypot(camera.width / 2 - left, camera.height / 2 - top);
    const viewRadius = Math.hypot(camera.width, camera.height) / 2;
    if (Math.abs(distanceToView - radius * camera.zoom) > viewRadius) return;
    const angleToView = Math.atan2(camera.height / 2 - top, camera.width / 2 - left);
    const sweep = distanceToView > viewRadius ? Math.asin(viewRadius / distanceToView) : Math.PI;
    Object.assign(context, { strokeStyle: colour, lineWidth: 1.5 });
    context.setLineDash(dashed ? [6, 6] : []);
    context.beginPath();
    for (let step = -120; step <= 120; step++) {
      const angle = angleToView + (sweep * step) / 120;
      context.lineTo(left + radius * camera.zoom * Math.cos(angle), top + radius * camera.zoom * Math.sin(angle));
    }
    context.stroke();
    context.setLineDash([]);
  }

  rims() {
    this.ring([0, 0], data.radius, data.colours.rim, false);
    if (data.innerRadius > 0) this.ring([0, 0], data.innerRadius, data.colours.rim, true);
  }

  /** @type {(planet: number, radius: number) => void} Where half and a quarter of a full send arrive. */
  range(planet, radius) {
    const { x, y, profile } = planetAt(planet);
    const [left, top] = this.point([x, y]);
    this.context.lineWidth = 2;
    strokeCircle(this.context, left, top, 1.4 * radius + 3, TEXT);
    for (const { percent, distance } of profile.sendRings) {
      if (distance * this.camera.zoom < 16) continue;
      this.ring([x, y], distance, TEXT, true);
      this.label(`${percent}%`, left, top - distance * this.camera.zoom, TEXT);
    }
  }

  targets() {
    const colour = data.colours.target;
    for (const [x, y] of data.targets.map(this.point)) {
      this.context.lineWidth = 2;
      strokeCircle(this.context, x, y, TARGET_RADIUS, colour);
      for (const quarter of [0, 1, 2, 3]) {
        const angle = (quarter * Math.PI) / 2;
        const [inner, outer] = [0.7, 1.45].map((share) => [
          x + share * TARGET_RADIUS * Math.cos(angle),
          y + share * TARGET_RADIUS * Math.sin(angle),
        ]);
        this.line(inner, outer, colour, 2);
      }
      this.label("target", x, y + 2 * TARGET_RADIUS, colour);
    }
  }

  /** Each home's number stands in the nearest free place. */
  homes() {
    this.badges = [];
    for (const [home, { at }] of data.homes.entries()) {
      const [x, y] = this.point(at);
      const places = Array.from({ length: 96 }, (_, step) => {
        const angle = 0.6 + (step * 7 * Math.PI) / 6;
        const distance = 26 + 10 * Math.floor(step / 12);
        return { home, left: x + distance * Math.cos(angle), top: y - distance * Math.sin(angle) };
      });
      const badge = places.find(({ left, top }) => this.homeUnder(left, top, BADGE_RADIUS + 2) === null) ?? places[0];
      this.badges.push(badge);
      this.line([x, y], [badge.left, badge.top], GOLD, 1.5);
      strokeCircle(this.context, x, y, 5, GOLD);
    }
    for (const { home, left, top } of this.badges) {
      this.context.fillStyle = GOLD;
      fillShape(this.context, 0, left, top, BADGE_RADIUS);
      this.label(`${home + 1}`, left, top + 0.5, "#000");
    }
  }

  /** @type {(left: number, top: number, slack: number) => number | null} */
  homeUnder(left, top, slack) {
    return (
      this.badges.find((badge) => Math.hypot(badge.left - left, badge.top - top) < BADGE_RADIUS + slack)?.home ?? null
    );
  }

  /** @type {(opening: Opening, time: number) => void} The captures so far, and the voyages under way. */
  opening({ moves, targets }, time) {
    // On a route, every move that has landed leaves a trace, so the busiest ways stand out.
    for (const move of targets ? moves.filter((move) => move.arrives <= time) : [])
      this.line(this.point(move.from), this.point(move.to), `${data.colours.feed}30`, 4);
    for (const move of moves.filter((move) => move.time <= time && (move.captures || move.arrives > time))) {
      const [from, to] = [this.point(move.from), this.point(move.to)];
      const done = Math.min(1, (time - move.time) / Math.max(1, move.arrives - move.time));
      const head = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * done);
      this.line(from, head, move.captures ? `${GOLD}cc` : `${TEXT}38`, move.captures ? 1.5 : 1);
      this.context.fillStyle = move.captures ? GOLD : TEXT;
      if (done < 1) fillShape(this.context, 0, head[0], head[1], move.captures ? 2.5 : 1.5);
      else strokeCircle(this.context, to[0], to[1], 9, GOLD);
    }
  }

  scale() {
    const most = 130 / this.camera.zoom;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
    const left = 60;
    const right = left + length * this.camera.zoom;
    this.line([left, 34], [right, 34], "#000", 4);
    this.line([left, 34], [right, 34], TEXT, 2);
    this.label(`${figure(length)} units`, (left + right) / 2, 22, TEXT);
  }
}
