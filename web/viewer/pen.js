// Lines, labels and the symbols that the map and its legend share. Positions are in CSS pixels.

/** @import { Style } from "../generated/types.js" */
/** @import { Point } from "./camera.js" */

export const BADGE_RADIUS = 10;

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Style} style
   */
  constructor(context, style) {
    this.context = context;
    this.style = style;
    this.colours = style.colours;
  }

  /** @type {(colour: string, width: number) => void} */
  stroke(colour, width) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.lineJoin = "round";
    this.context.stroke();
  }

  /** @type {(from: number[], to: number[], colour: string, width: number) => void} */
  line(from, to, colour, width) {
    this.context.beginPath();
    this.context.moveTo(from[0], from[1]);
    this.context.lineTo(to[0], to[1]);
    this.stroke(colour, width);
  }

  /**
   * Draws a line with a dark edge, which is visible on any terrain.
   * @type {(from: number[], to: number[], colour: string, width: number) => void}
   */
  edgedLine(from, to, colour, width) {
    this.line(from, to, `${this.colours.outline}b0`, width + 2);
    this.line(from, to, colour, width);
  }

  /** @type {(from: number[], to: number[], gap: number, colour: string, width: number) => void} Stops `gap` short. */
  arrow(from, to, gap, colour, width) {
    const { context } = this;
    const length = Math.max(0.001, Math.hypot(to[0] - from[0], to[1] - from[1]));
    const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    /** @type {(back: number, aside?: number) => Point} */
    const beforeEnd = (back, aside = 0) => [to[0] - dx * back - dy * aside, to[1] - dy * back + dx * aside];
    const head = 4 + 3 * width;
    if (length < gap + head) return this.edgedLine(from, to, colour, width);
    this.edgedLine(from, beforeEnd(gap + head), colour, width);
    context.beginPath();
    for (const corner of [beforeEnd(gap), beforeEnd(gap + head, head / 2.6), beforeEnd(gap + head, -head / 2.6)])
      context.lineTo(...corner);
    context.fillStyle = colour;
    context.fill();
  }

  /** @type {(at: number[], radius: number, colour: string, width: number) => void} */
  circle([x, y], radius, colour, width) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.stroke(colour, width);
  }

  /** @type {(at: number[], radius: number, colour: string) => void} */
  disc([x, y], radius, colour) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /**
   * Draws centred text with a dark edge.
   * @type {(text: string, at: number[], colour: string, size?: number) => void}
   */
  label(text, [x, y], colour, size = 12) {
    const { context, colours } = this;
    Object.assign(context, {
      font: `bold ${size}px system-ui, sans-serif`,
      textAlign: "center",
      textBaseline: "middle",
    });
    Object.assign(context, { lineWidth: 3, lineJoin: "round", strokeStyle: colours.outline, fillStyle: colour });
    if (colour !== colours.outline) context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /**
   * Draws a planet, in the shape for its type.
   * @type {(type: number, at: Point, radius: number, colour: string) => void}
   */
  planet(type, [x, y], radius, colour) {
    const { context, style } = this;
    const shape = style.shapes[type];
    context.beginPath();
    if (!shape) context.arc(x, y, radius, 0, 2 * Math.PI);
    shape?.corners.forEach((reach, index) => {
      const angle = (2 * Math.PI * (index + shape.turn)) / shape.corners.length;
      context.lineTo(x + radius * reach * Math.sin(angle), y - radius * reach * Math.cos(angle));
    });
    context.closePath();
    // An outline thinner than a pixel would not show. Skipping it saves time, because most planets are small.
    if (radius * style.sizes.outline >= 1) this.stroke(`${this.colours.outline}b0`, radius * style.sizes.outline);
    context.fillStyle = colour;
    context.fill();
  }

  /** @type {(at: Point, radius: number) => void} The ring around a placed or revealed planet of this radius. */
  revealedRing(at, radius) {
    const [factor, gap] = this.style.sizes.revealedRing;
    this.circle(at, factor * radius + gap, this.colours.revealed, 1.1);
  }

  /** @type {(at: Point, radius: number) => void} The cross over a taken planet of this radius. */
  takenCross([x, y], radius) {
    const arm = radius + this.style.sizes.crossOverhang;
    for (const rise of [-arm, arm]) this.line([x - arm, y - rise], [x + arm, y + rise], this.colours.taken, 1.2);
  }

  /** @type {(at: number[], radius: number, colour: string) => void} The sights over a target. */
  sights([x, y], radius, colour) {
    const width = Math.min(2, radius / 4);
    this.circle([x, y], radius, colour, width);
    for (const angle of [0, 0.5, 1, 1.5].map((halfTurns) => halfTurns * Math.PI)) {
      const [inner, outer] = [0.7, 1.45].map((share) => [
        x + share * radius * Math.cos(angle),
        y + share * radius * Math.sin(angle),
      ]);
      this.line(inner, outer, colour, width);
    }
  }

  /** @type {(at: Point, text: string) => void} A home's number, on a gold disc. */
  badge([x, y], text) {
    this.disc([x, y], BADGE_RADIUS + 1, this.colours.outline);
    this.disc([x, y], BADGE_RADIUS, this.colours.gold);
    this.label(text, [x, y + 0.5], this.colours.outline, text.length > 2 ? 9 : 12);
  }
}
