// Panning, zooming and pointing, by mouse, touch and keyboard.

/** @import { Parts } from "./dom.js" */
/** @import { Camera, Point } from "./camera.js" */

/** A press that moves farther than this many pixels is a drag, and not a click. */
const DRAG_PIXELS = 6;

/**
 * @typedef {object} Listener
 * @property {() => void} moved Called after the camera moves.
 * @property {(point: Point | null) => void} pointed
 * @property {(point: Point, slack: number, isTap?: boolean) => void} clicked
 * @property {() => void} doubleClicked Called after the two clicks, which were meant only to zoom.
 * @property {() => void} showedEverything
 */

/**
 * @param {Parts} parts
 * @param {Camera} camera
 * @param {Listener} listener
 */
export function watchGestures(parts, camera, listener) {
  const canvas = parts.byId("map", HTMLCanvasElement);
  /** @type {Map<number, [number, number]>} */
  const pressed = new Map();
  let travelled = 0;
  let isTouched = false;

  /**
   * Returns the midpoint of the pressed pointers, and the distance between them.
   * @type {() => [left: number, top: number, spread: number]}
   */
  const pressedCentre = () => {
    const [a, b = a] = pressed.values();
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, Math.hypot(a[0] - b[0], a[1] - b[1])];
  };
  parts.on(canvas, "pointerdown", (event) => {
    if (event.button !== 0) return;
    isTouched = event.pointerType === "touch";
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size === 0 ? 0 : DRAG_PIXELS;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  parts.on(canvas, "pointermove", (event) => {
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
  parts.on(canvas, "pointerup", (event) => {
    const slack = isTouched ? 18 : 7;
    if (pressed.delete(event.pointerId) && travelled < DRAG_PIXELS)
      listener.clicked([event.offsetX, event.offsetY], slack, isTouched);
  });
  parts.on(canvas, "pointercancel", (event) => pressed.delete(event.pointerId));
  parts.on(canvas, "pointerleave", () => listener.pointed(null));

  /** @type {(event: MouseEvent, factor: number) => void} */
  const zoomAt = (event, factor) => {
    event.preventDefault();
    camera.zoomBy(factor, event.offsetX, event.offsetY);
    listener.moved();
  };
  // A wheel may count in lines, and a touchpad's pinch comes as small steps with Ctrl held.
  const wheelSpeed = (/** @type {WheelEvent} */ event) => (event.deltaMode > 0 ? 0.06 : event.ctrlKey ? 0.01 : 0.002);
  parts.on(canvas, "wheel", (event) => zoomAt(event, Math.exp(-event.deltaY * wheelSpeed(event))));
  // Touch does not zoom on a double click, because quick taps on two nearby planets would count as one.
  parts.on(canvas, "dblclick", (event) => {
    if (isTouched) return;
    listener.doubleClicked();
    zoomAt(event, 2);
  });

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
  parts.on(canvas, "keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    press(event.key);
  });
  for (const [id, key] of Object.entries({ "zoom-in": "+", "zoom-out": "-", "zoom-all": "0" })) {
    parts.onClick(id, () => press(key));
  }
}
