// One worker that hashes, on the CPU or on the GPU, and the size of its batches.

/** @import { Tile } from "../generated/types.js" */
/** @import { Bytes } from "./core.js" */
/** @import { Remote } from "./remote.js" */

/** One batch waits while another runs, so that the kernel is never idle. */
export const BATCHES_IN_FLIGHT = 2;
/** From sending a batch to its answer. A GPU's is short, since the same GPU draws the page. */
const CPU_MILLISECONDS = 400;
const GPU_MILLISECONDS = 100;
/** A batch lasts this many times as long as the quickest, which is mostly latency, up to a limit. */
const LATENCIES_IN_A_BATCH = 8;
const LONGEST_MILLISECONDS = 1000;
const LEAST_CELLS = 256;
const GREATEST_GROWTH = 4;

/** @type {(tiles: Tile[]) => number} */
export const cellsIn = (tiles) => tiles.reduce((sum, [, side]) => sum + side * side, 0);

export class Kernel {
  /**
   * @param {Remote} remote It has given the known answer.
   * @param {string} name
   * @param {string | null} gpu The device, unless it is the CPU.
   */
  constructor(remote, name, gpu) {
    this.remote = remote;
    this.name = name;
    this.gpu = gpu;
    this.inFlight = 0;
    /** The size of the next batch. */
    this.cells = LEAST_CELLS;
    this.leastMilliseconds = Infinity;
  }

  /** @type {(tiles: Tile[]) => Promise<Bytes>} Returns their piece of the map. */
  async hash(tiles) {
    const start = performance.now();
    const { bytes } = await this.remote.ask(this.gpu ? { ask: "gpuHash", tiles } : { ask: "cpuHash", tiles });
    const took = Math.max(1, performance.now() - start);
    this.leastMilliseconds = Math.min(this.leastMilliseconds, took);
    const forLatency = Math.min(LONGEST_MILLISECONDS, LATENCIES_IN_A_BATCH * this.leastMilliseconds);
    const wanted = Math.max(this.gpu ? GPU_MILLISECONDS : CPU_MILLISECONDS, forLatency);
    const fitting = Math.ceil(cellsIn(tiles) * Math.min(GREATEST_GROWTH, wanted / took));
    // A batch that had few cells to take, and waited for a larger one, says little of the kernel.
    this.cells = Math.max(LEAST_CELLS, fitting, took < wanted ? this.cells : Math.floor(this.cells / 2));
    return bytes;
  }
}
