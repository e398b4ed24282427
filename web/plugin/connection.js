// The running game's world, open in a core on the page, and the workers that work on it.

/** @import { Description } from "../generated/types.js" */
/** @import { Core } from "../runtime/core.js" */
/** @import { Remote, Source } from "../runtime/remote.js" */
import { readWorld } from "dfmap:console-lines";
import * as builtIn from "dfmap:program";
import { HAS_RELAXED_SIMD, kindOf, startCore } from "../runtime/core.js";
import { programOf, Workers } from "../runtime/remote.js";
import { unpack } from "../viewer/dom.js";
import { home, jsonBytes } from "./client.js";

/** What error messages call the data that comes from the game. */
export const SOURCE_NAME = "the game";

async function compileProgram() {
  const compressed = new Blob([unpack(HAS_RELAXED_SIMD ? builtIn.core : builtIn.coreWithoutRelaxedSimd)]);
  const bytes = await new Response(compressed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return programOf(await WebAssembly.compile(bytes), builtIn.workerScript);
}

/** The game's world file. Its `originId` tells which hash the game uses, and is missing if the client cannot say. */
async function worldFile() {
  const noId = () => ({ toString: () => undefined });
  const game =
    "locationBigIntFromCoords" in df ? df : Object.assign(Object.create(df), { locationBigIntFromCoords: noId });
  // A game without proofs may or may not use a mock hash. Comparing hashes settles that, so this key is not needed.
  return { ...(await readWorld(game)), DISABLE_ZK_CHECKS: false };
}

export class Connection {
  static async open() {
    const program = await compileProgram();
    const core = await startCore(program.module);
    /** @type {(changes: object) => Promise<Connection>} */
    const openWith = async (changes) => {
      const bytes = jsonBytes({ ...(await worldFile()), ...changes, touchedIds: undefined });
      core.ask({ ask: "open", file: SOURCE_NAME, radius: null }, bytes);
      return new Connection(new Workers(program), core, changes);
    };
    // If no known hash gives the game's `originId`, the world still opens, so that `checkHash` can explain.
    return openWith({}).catch((error) => {
      if (kindOf(error) !== "badConfiguration") throw error;
      return openWith({ originId: undefined });
    });
  }

  /**
   * @param {Workers} workers
   * @param {Core} core
   * @param {object} changes Keys that replace those of the game's world file.
   */
  constructor(workers, core, changes) {
    this.workers = workers;
    this.core = core;
    this.changes = changes;
    /** @type {Description} */
    this.description = core.ask({ ask: "describe" }).value;
  }

  /** This text changes whenever a worker that is already running would have an outdated world. */
  get worldVersion() {
    return `${[df.getWorldRadius(), df.getInnerRadius?.(), df.getRevealedLocations?.().size, home()]}`;
  }

  /**
   * The world as it is now. Only a ranking of homes needs the ids of the touched planets, of which there may be
   * hundreds of thousands.
   * @type {(needsTouchedIds?: boolean) => Promise<Source>}
   */
  async source(needsTouchedIds = false) {
    const leftOut = needsTouchedIds ? {} : { touchedIds: undefined };
    return { bytes: jsonBytes({ ...(await worldFile()), ...this.changes, ...leftOut }), file: SOURCE_NAME };
  }

  /** @type {(needsTouchedIds?: boolean) => Promise<Remote>} */
  async startWorker(needsTouchedIds) {
    return this.workers.start(await this.source(needsTouchedIds));
  }

  /** Fails unless dfmap and the game compute the same ids and the same terrain. */
  async checkHash() {
    for (const { at, id, perlin, biomebase } of this.core.ask({ ask: "samples" }).value) {
      const place = { x: at[0], y: at[1] };
      const isSameId = BigInt((await df.locationBigIntFromCoords(place)).toString()) === BigInt(`0x${id}`);
      const noises = [await df.spaceTypePerlin?.(place, true), await df.biomebasePerlin?.(place, true)];
      const isSameTerrain = [perlin, biomebase].every((own, index) => Math.floor(noises[index] ?? own) === own);
      if (!isSameId || !isSameTerrain) {
        const what = isSameId ? "terrain" : "hash";
        throw new Error(`the game's ${what} differs from dfmap's, so dfmap will not mine: it would add wrong planets`);
      }
    }
  }

  close() {
    this.workers.close();
    URL.revokeObjectURL(this.workers.program.workerUrl);
  }
}
