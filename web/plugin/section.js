// What the sections of the plugin's panel have in common.

/** @import { Coord, Description } from "../generated/types.js" */
/** @import { Camera } from "../viewer/camera.js" */
/** @import { Parts } from "../viewer/dom.js" */
/** @import { Pen } from "../viewer/pen.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Miner } from "./miner.js" */
import { make, place } from "../viewer/dom.js";
import { lookAt } from "./client.js";

/**
 * @typedef {object} Context
 * @property {Parts} parts
 * @property {Connection} connection
 * @property {Miner} miner
 * @property {Camera} camera The game's view, as of the last frame.
 * @property {() => void} update Brings the whole panel up to date at once.
 */

/**
 * @typedef {object} Section
 * @property {() => void} update Called several times a second.
 * @property {(pen: Pen) => void} [draw] Draws on the game's map.
 * @property {() => void} [close]
 */

/** @type {(seconds: number) => string} Such as `0:07` or `1:05:09`. */
export function countdown(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const twoDigits = (/** @type {number} */ count) => `${count}`.padStart(2, "0");
  return `${hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

/** @type {(at: Coord) => HTMLButtonElement} A place, which centres the game's map when it is clicked. */
export const placeLink = (at) =>
  make(
    "button",
    { type: "button", className: "place", title: "Show on the map", onclick: () => lookAt(at) },
    place(at),
  );

/** @type {(select: HTMLSelectElement, description: Description) => void} */
export function listGoals(select, { goals, usualGoal }) {
  select.append(...goals.map(({ name }) => new Option(name === "target" ? "victory" : name, name)));
  select.value = usualGoal;
}

/** Shows a list, and rebuilds its rows only when they change, so that a click on a row is never lost. */
export class RowList {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.shown = "";
  }

  /**
   * @template T
   * @param {T[]} items
   * @param {(item: T) => HTMLElement} rowOf
   * @param {(item: T) => number | null} [secondsOf] For the row's `time` element, which counts down.
   */
  show(items, rowOf, secondsOf) {
    const text = JSON.stringify(items);
    if (text !== this.shown) this.element.replaceChildren(...items.map(rowOf));
    this.shown = text;
    for (const [index, item] of items.entries()) {
      const [clock, seconds] = [this.element.children[index].querySelector("time"), secondsOf?.(item) ?? null];
      if (clock) clock.textContent = seconds === null ? "" : seconds > 0 ? `in ${countdown(seconds)}` : "now";
    }
  }
}
