// The fields after the `#` in the page's address.

/** @import { Coord } from "./types.js" */

export const readFields = () => new URLSearchParams(location.hash.slice(1));

/**
 * Changes some fields, and keeps the others. An empty value removes its field.
 * @param {Record<string, string>} changes
 * @param {"push" | "replace"} how Whether Back returns to the address as it was.
 */
export function writeFields(changes, how) {
  const fields = readFields();
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") fields.delete(name);
    else fields.set(name, value);
  }
  const fragment = `#${fields}`.replaceAll("%2C", ",");
  if (fragment !== location.hash) history[`${how}State`](null, "", fragment);
}

/** @type {(text: string | null) => Coord[]} The places in `X,Y,X,Y...`, or none if any is malformed. */
export function parseCoords(text) {
  if (!text || !/^-?\d+(,-?\d+)*$/.test(text)) return [];
  const numbers = text.split(",").map(Number);
  if (numbers.length % 2 === 1 || numbers.some((number) => number !== (number | 0))) return [];
  return Array.from({ length: numbers.length / 2 }, (_, index) => [numbers[2 * index], numbers[2 * index + 1]]);
}
