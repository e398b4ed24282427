// What the browser keeps between visits: the worlds that were pasted or dropped, and each universe's scan.

/** @import { Bytes } from "../runtime/core.js" */
/** @import { Source } from "../runtime/remote.js" */
import { createStore, delMany, get, getMany, keys, set } from "idb-keyval";
import { joined } from "../runtime/core.js";

/** dfmap has its own store, because another page on the same site may be using idb-keyval's default store. */
const store = createStore("dfmap", "saved");

/** @type {(name: string, source: Source, about: string) => Promise<void>} */
export const saveWorld = (name, { bytes, file }, about) => set(["world", name], { bytes, file, about }, store);

/** @type {(name: string) => Promise<Source | undefined>} */
export const loadWorld = (name) => get(["world", name], store);

/** @type {(...start: string[]) => Promise<string[][]>} */
async function keysFrom(...start) {
  /** @type {string[][]} */
  const all = await keys(store);
  return all.filter((key) => start.every((part, index) => key[index] === part));
}

/** @type {() => Promise<{name: string, about?: string}[]>} */
export async function savedWorlds() {
  const found = await keysFrom("world");
  const worlds = await getMany(found, store);
  return found.map(([, name], index) => ({ name, about: worlds[index]?.about }));
}

/**
 * Each call saves under a new key, so two tabs can scan at once without overwriting each other.
 * @type {(universe: string, pieces: Bytes[]) => Promise<void>}
 */
export async function savePieces(universe, pieces) {
  await set(["scan", universe, `${Date.now()} ${Math.random()}`], await joined(pieces), store);
}

/** @type {(universe: string) => Promise<Bytes>} */
export async function loadPieces(universe) {
  const pieces = await getMany(await keysFrom("scan", universe), store);
  // Another tab may have deleted some pieces since the keys were listed.
  return joined(pieces.filter((piece) => piece !== undefined));
}

/** @type {(universe: string) => Promise<void>} */
export const forgetPieces = async (universe) => delMany(await keysFrom("scan", universe), store);
