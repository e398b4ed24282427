// What the browser keeps between visits. Each key is a list, whose first item says what is kept:
//
//   ["world", name]             the file or text of a world that was dropped or pasted
//   ["entry", name]             what the start screen says about a world, and the player's settings for it
//   ["scan", universe, stamp]   some pieces of a scan. Worlds that have the same planets share one scan

/** @import { Bytes } from "../runtime/core.js" */
/** @import { Source } from "../runtime/remote.js" */
import { createStore, delMany, get, getMany, keys, set, update } from "idb-keyval";
import { joined } from "../runtime/core.js";

/**
 * @typedef {object} Entry
 * @property {string} title
 * @property {string} about The world's rules, radius and keys.
 * @property {string} game
 * @property {string} universe
 * @property {string} progress How much is scanned. Empty if nothing is.
 * @property {number | null} openedAt In Unix milliseconds.
 * @property {Record<string, string>} settings
 */

/** dfmap has its own store, because another page on the same site may be using idb-keyval's default store. */
const store = createStore("dfmap", "saved");

/** @type {(...start: string[]) => Promise<string[][]>} */
async function keysFrom(...start) {
  /** @type {string[][]} */
  const all = await keys(store);
  return all.filter((key) => start.every((part, index) => key[index] === part));
}

/** @type {(kind: "world" | "entry" | "scan") => Promise<string[]>} The worlds' names, or the scans' universes. */
export const namesOf = async (kind) => [...new Set((await keysFrom(kind)).map(([, name]) => name))];

/** @type {(name: string, source: Source) => Promise<void>} */
export const saveWorld = async (name, { bytes, file }) => set(["world", name], { bytes, file }, store);

/** @type {(name: string) => Promise<Source | undefined>} */
export const loadWorld = async (name) => get(["world", name], store);

/** @type {(name: string) => Promise<Entry | undefined>} */
export const loadEntry = async (name) => get(["entry", name], store);

/**
 * Reads and writes in one transaction, so two tabs never undo each other's changes.
 * @type {(name: string, change: (entry: Entry | undefined) => Entry | undefined) => Promise<void>}
 */
export const changeEntry = async (name, change) =>
  update(["entry", name], /** @type {(entry?: Entry) => Entry} */ (change), store);

/** @type {(name: string) => Promise<void>} */
export const removeWorld = async (name) =>
  delMany(
    [
      ["world", name],
      ["entry", name],
    ],
    store,
  );

/**
 * Each call saves under a new key, so no tab can overwrite another tab's pieces.
 * @type {(universe: string, pieces: Bytes) => Promise<void>}
 */
export const savePieces = async (universe, pieces) =>
  set(["scan", universe, `${Date.now()} ${Math.random()}`], pieces, store);

/** @type {(universe: string) => Promise<Bytes>} */
export async function loadPieces(universe) {
  const pieces = await getMany(await keysFrom("scan", universe), store);
  // Another tab may have deleted some pieces since the keys were listed.
  return joined(pieces.filter((piece) => piece !== undefined));
}

/** @type {(universe: string) => Promise<void>} */
export const forgetPieces = async (universe) => delMany(await keysFrom("scan", universe), store);

/** @type {() => Promise<boolean>} Whether the browser lets this site save anything. */
export const canSave = () =>
  keysFrom("entry").then(
    () => true,
    () => false,
  );
