// The viewer keeps its state in named fields. On dfmap's own pages, these come after the `#` in the page's address.

/** @import { Coord } from "../generated/types.js" */

/**
 * Where a viewer keeps its fields.
 * @typedef {object} Address
 * @property {() => URLSearchParams} read
 * @property {typeof writeFields} write
 * @property {(listener: () => void, signal: AbortSignal) => void} watch Calls the listener when the user changes the
 *   fields, for example by pressing Back.
 */

export const readFields = () => new URLSearchParams(location.hash.slice(1));

/**
 * Changes some fields, and keeps the others. An empty value removes its field.
 * @param {Record<string, string>} changes
 * @param {"push" | "replace"} how After "push", Back returns to the address as it was.
 */
export function writeFields(changes, how) {
  const fragment = `#${applyChanges(readFields(), changes)}`.replaceAll("%2C", ",");
  if (fragment !== location.hash) history[`${how}State`](null, "", fragment);
}

/** @type {(fields: URLSearchParams, changes: Record<string, string>) => URLSearchParams} */
function applyChanges(fields, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") fields.delete(name);
    else fields.set(name, value);
  }
  return fields;
}

/** @type {Address} For a viewer that fills its page. */
export const pageAddress = {
  read: readFields,
  write: writeFields,
  watch: (listener, signal) => addEventListener("popstate", listener, { signal }),
};

/** @type {() => Address} For a viewer inside another program's page, whose address and history it must leave alone. */
export function addressInMemory() {
  const fields = new URLSearchParams();
  return { read: () => fields, write: (changes) => applyChanges(fields, changes), watch: () => {} };
}

/** @type {(text: string | null) => Coord[]} The places in `X,Y,X,Y...`, or none if any is malformed. */
export function parseCoords(text) {
  if (!text || !/^-?\d+(,-?\d+)*$/.test(text)) return [];
  const numbers = text.split(",").map(Number);
  if (numbers.length % 2 === 1 || numbers.some((number) => number !== (number | 0))) return [];
  return Array.from({ length: numbers.length / 2 }, (_, index) => [numbers[2 * index], numbers[2 * index + 1]]);
}
