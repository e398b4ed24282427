// Measuring the distance between two places.

/** @import { Coord } from "./types.js" */
import { parseCoords } from "./address.js";
import { byId, counted } from "./dom.js";

export class Ruler {
  constructor() {
    this.isOn = false;
    /** @type {Coord[]} None, one or two. */
    this.ends = [];
  }

  /** @type {(isOn: boolean, ends?: Coord[]) => void} */
  set(isOn, ends = []) {
    this.isOn = isOn;
    this.ends = ends;
    byId("ruler", HTMLButtonElement).ariaPressed = `${isOn}`;
  }

  /** @type {(at: Coord) => void} A third place starts again. */
  add(at) {
    this.ends = this.ends.length === 1 ? [this.ends[0], at] : [at];
  }

  /** @type {(cursor: Coord | null) => {ends: Coord[], length: string}} The cursor stands in for a missing end. */
  reading(cursor) {
    const ends = this.ends.length === 1 && cursor ? [this.ends[0], cursor] : this.ends;
    if (ends.length < 2) return { ends, length: "" };
    const [from, to] = ends;
    // The game rounds a move's distance up.
    return { ends, length: counted(Math.ceil(Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2)), "unit") };
  }

  fields() {
    return { ruler: `${this.ends}` };
  }

  /** @type {(fields: URLSearchParams) => void} */
  restore(fields) {
    const ends = parseCoords(fields.get("ruler")).slice(0, 2);
    this.set(ends.length > 0, ends);
  }
}
