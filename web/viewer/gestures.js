// Panning, zooming and pointing, by mouse, touch and keyboard.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./types.js" */
import { onClick } from "./dom.js";

/** A press that moves farther than this many pixels is a drag, and not a click. */
const DRAG_PIXELS = 6;

/**
 * @typedef {object} Listener
 * @property {() => void} moved Called after the camera moves.
 * @property {(point: Point | null) => void} pointed
 * @property {(point: Point, slack: number) => void} clicked
 * @property {() => void} showedEverything
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Listener} listener
 */
export function watchGestures(canvas, camera, listener) {
  /** @type {Map<number, [number, number]>} */
  const pressed = new Map();
  let travelled = 0;
  let isTouched = false;

  /** @type {() => [left: number, top: number, spread: number]} The middle of the pressed pointers, and their gap. */
  const pressedCentre = () => {
    const [a, b = a] = pressed.values();
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, Math.hypot(a[0] - b[0], a[1] - b[1])];
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    isTouched = event.pointerType === "touch";
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size === 0 ? 0 : DRAG_PIXELS;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pressed.has(event.pointerId)) {
      const before = pressedCentre();
      pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
      const [left, top, spread] = pressedCentre();
      travelled += Math.hypot(left - before[0], top - before[1]);
      camera.pan(left - before[0], top - before[1]);
      if (spread > 0 && before[2] > 0) camera.zoomBy(spread / before[2], left, top);
      listener.moved();
    }
    listener.pointed(event.pointerType === "touch" ? null : [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointerup", (event) => {
    const slack = isTouched ? 18 : 7;
    if (pressed.delete(event.pointerId) && travelled < DRAG_PIXELS)
      listener.clicked([event.offsetX, event.offsetY], slack);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => listener.pointed(null));

  /** @type {(event: MouseEvent, factor: number) => void} */
  const zoomAt = (event, factor) => {
    event.preventDefault();
    camera.zoomBy(factor, event.offsetX, event.offsetY);
    listener.moved();
  };
  // A wheel may count in lines, and a touchpad's pinch comes as small steps with Ctrl held.
  const wheelSpeed = (/** @type {WheelEvent} */ event) => (event.deltaMode > 0 ? 0.06 : event.ctrlKey ? 0.01 : 0.002);
  canvas.addEventListener("wheel", (event) => zoomAt(event, Math.exp(-event.deltaY * wheelSpeed(event))), {
    passive: false,
  });
  // Quick taps on two planets that are near each other also count as a double click.
  canvas.addEventListener("dblclick", (event) => isTouched || zoomAt(event, 2));

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => camera.pan(80, 0),
    ArrowRight: () => camera.pan(-80, 0),
    ArrowUp: () => camera.pan(0, 80),
    ArrowDown: () => camera.pan(0, -80),
    "+": () => camera.zoomBy(1.5),
    "=": () => camera.zoomBy(1.5),
    "-": () => camera.zoomBy(1 / 1.5),
    0: listener.showedEverything,
    Enter: () => listener.clicked(camera.middle, 40),
  };
  /** @type {(key: string) => void} */
  const press = (key) => {
    keys[key]();
    listener.moved();
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    press(event.key);
  });
  for (const [id, key] of Object.entries({ "zoom-in": "+", "zoom-out": "-", "zoom-all": "0" })) {
    onClick(id, () => press(key));
  }
}
