// Reading what is typed into the search box.

/** @import { Planets } from "./planets.js" */
/** @import { Coord } from "../generated/types.js" */
import { parseCoords } from "./address.js";

/**
 * Reads a whole id, or a shortened id such as 0000416de3..a7de.
 * @type {(text: string) => {start: string, end: string} | null}
 */
function parseId(text) {
  const digits = text.toLowerCase().replace(/^0x/, "");
  if (/^[0-9a-f]{64}$/.test(digits)) return { start: "", end: digits };
  const match = digits.match(/^([0-9a-f]{8,60})(?:\.{2,}|…)([0-9a-f]{4,56})$/);
  return match && { start: match[1], end: match[2] };
}

/** @type {(text: string) => Coord | undefined} Reads X,Y, with or without brackets, or a spawn link. */
function parsePlace(text) {
  const plain = text.replaceAll("−", "-");
  const match = plain.match(/^(?:.*searchCenter=)?[([]?\s*(-?\d+)\s*[, ]\s*(-?\d+)\s*[)\]]?$/);
  return parseCoords(match && `${match[1]},${match[2]}`)[0];
}

/**
 * Returns the place that the text names, or else a message for the user.
 * @type {(text: string, planets: Planets) => Coord | string}
 */
export function findPlace(text, planets) {
  const id = parseId(text);
  if (!id) return parsePlace(text) ?? "Enter X,Y, or a planet's id: 64 hex digits, or shortened like 0000416de3..a7de.";
  const planet = planets.withId(id.start, id.end);
  return planet ? [planet.x, planet.y] : "No planet on this page has that id.";
}
