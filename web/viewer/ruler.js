// Measuring the distance between two places.

/** @import { Parts } from "./dom.js" */
/** @import { Coord } from "../generated/types.js" */
import { parseCoords } from "./address.js";
import { counted } from "./dom.js";

export class Ruler {
  /** @param {Parts} parts */
  constructor(parts) {
    this.parts = parts;
    this.isOn = false;
    /** @type {Coord[]} The ends that the user has chosen so far: none, one or two. */
    this.ends = [];
  }

  /** @type {(isOn: boolean, ends?: Coord[]) => void} */
  set(isOn, ends = []) {
    this.isOn = isOn;
    this.ends = ends;
    this.parts.byId("ruler", HTMLButtonElement).ariaPressed = `${isOn}`;
  }

  /** @type {(at: Coord) => void} Adds an end. Adding a third end starts a new measurement. */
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
