// Draws an overlay's shapes, which src/draw/view/overlay.rs describes. The viewer and the plugin both use this.

/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Shape, ShapeGroup } from "../generated/types.js" */

/** A shape this many pixels off the screen may still show in part. */
const MARGIN = 40;
/** The places beside a planet that a step's number may take. */
const CORNERS = [
  [1, -0.7],
  [-1, -0.7],
  [1, 0.7],
  [-1, 0.7],
];

/** @type {(level: number) => number} The radius of a ring that surrounds a planet of this level. */
export const ringRadius = (level) => 7 + 1.5 * level;

/** @type {(from: number[], to: number[], share: number) => number[]} */
export const partWay = (from, to, share) => [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * share);

/** @type {(camera: Camera, ends: number[][]) => boolean} */
function isOffScreen({ width, height }, ends) {
  const isBeyond = (/** @type {number} */ side, /** @type {number} */ axis) =>
    ends.every((end) => end[axis] < -MARGIN) || ends.every((end) => end[axis] > side + MARGIN);
  return [width, height].some(isBeyond);
}

/**
 * Draws the groups as they are at `time` in their plan, and then the numbers of their steps.
 * @type {(pen: Pen, camera: Camera, groups: ShapeGroup[], time?: number) => void}
 */
export function drawShapes(pen, camera, groups, time = Infinity) {
  /** @type {{step: number, at: number[], level: number}[]} */
  const numbers = [];
  for (const { colour, shapes } of groups) {
    for (const shape of shapes) {
      const [from, to] = ("at" in shape ? [shape.at, shape.at] : [shape.from, shape.to]).map(camera.pointOf);
      if (isOffScreen(camera, [from, to])) continue;
      if (shape.is === "ring") pen.circle(to, ringRadius(shape.level) + shape.gap, colour, 2);
      else if (shape.is === "sights") pen.sights(to, ringRadius(shape.level) + 8, colour);
      else if (shape.is === "line") shape.first <= time && pen.line(from, to, `${colour}70`, shape.width);
      else if (shape.arrives <= time) {
        pen.arrow(from, to, ringRadius(shape.level) - 3, colour, 1.5);
        if (shape.step) numbers.push({ step: shape.step, at: to, level: shape.level });
      } else if (shape.leaves <= time) {
        pen.arrow(from, partWay(from, to, (time - shape.leaves) / (shape.arrives - shape.leaves)), 0, colour, 1.5);
      }
    }
  }
  /** @type {number[][]} */
  const used = [];
  for (const { step, at, level } of numbers) {
    const distance = ringRadius(level) + 6;
    const places = CORNERS.map(([dx, dy]) => [at[0] + dx * distance, at[1] + dy * distance]);
    // A number that has no free corner beside its planet is left out.
    const place = places.find(([x, y]) =>
      used.every(([left, top]) => Math.abs(x - left) > 27 || Math.abs(y - top) > 12),
    );
    if (!place) continue;
    pen.label(`${step}`, place, pen.colours.text);
    used.push(place);
  }
}

/** @type {(pen: Pen, shape: Shape, colour: string, middle: number[]) => void} Draws a group's symbol in a legend. */
export function drawSymbol(pen, shape, colour, [x, y]) {
  if (shape.is === "ring") pen.circle([x, y], 6, colour, 2);
  else if (shape.is === "sights") pen.sights([x, y], 5.5, colour);
  else if (shape.is === "line") pen.line([x - 8, y], [x + 8, y], `${colour}70`, 4);
  else pen.arrow([x - 8, y], [x + 8, y], 0, colour, 1.5);
}
