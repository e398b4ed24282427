// Copies the game's map to a worker, a slice at a time, so that the game never pauses.

/** @import { Tile } from "../generated/types.js" */
/** @import { Remote } from "../runtime/remote.js" */

/** Each message to the worker has about this many chunks and planets. */
const SLICE = 10_000;
const LEAST_SIDE = 16;

/** @type {(tile: Tile) => boolean} A map that the player imported may have other chunks, which the game ignores too. */
const isAligned = ([[x, y], side]) =>
  side >= LEAST_SIDE && Number.isInteger(Math.log2(side)) && x % side === 0 && y % side === 0;

export class MapCopy {
  /**
   * @param {Remote} remote
   * @param {boolean} hasPlanets Whether the worker needs the planets, or needs only to know which area is mined.
   */
  constructor(remote, hasPlanets) {
    this.remote = remote;
    this.hasPlanets = hasPlanets;
    /** @type {Set<string>} The chunks that the worker has. */
    this.copied = new Set();
  }

  /** Gives the worker every chunk that it lacks. */
  async update() {
    /** @type {Tile[]} */
    let tiles = [];
    /** @type {(number | string)[][]} */
    let planets = [];
    const send = async () => {
      if (!this.hasPlanets) await this.remote.ask({ ask: "skipTiles", tiles });
      else await this.remote.ask({ ask: "addFromGame", tiles }, new TextEncoder().encode(JSON.stringify(planets)));
      for (const tile of tiles) this.copied.add(`${tile}`);
      [tiles, planets] = [[], []];
    };
    for (const { chunkFootprint, planetLocations } of [...df.getExploredChunks()]) {
      /** @type {Tile} */
      const tile = [[chunkFootprint.bottomLeft.x, chunkFootprint.bottomLeft.y], chunkFootprint.sideLength];
      if (this.copied.has(`${tile}`) || !isAligned(tile)) continue;
      tiles.push(tile);
      if (this.hasPlanets) for (const { coords, hash } of planetLocations) planets.push([coords.x, coords.y, hash]);
      if (tiles.length + planets.length >= SLICE) await send();
    }
    await send();
    return this.remote;
  }
}

/** How much the game's map holds. */
export function gameMapSize() {
  const size = { cells: 0, planets: 0 };
  for (const { chunkFootprint, planetLocations } of df.getExploredChunks()) {
    size.cells += chunkFootprint.sideLength ** 2;
    size.planets += planetLocations.length;
  }
  return size;
}
