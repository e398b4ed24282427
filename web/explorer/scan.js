// Keeps the kernels fed with tiles: the GPU if there is one that works, and otherwise workers on the CPU.

/** @import { Bytes } from "./core.js" */
/** @import { Remote } from "./remote.js" */
/** @import { Coord, Rect, Tile } from "../generated/types.js" */
import { messageOf } from "./core.js";
import { BATCHES_IN_FLIGHT, cellsIn, Kernel } from "./kernel.js";
import { Meter } from "./meter.js";

/** @typedef {{view: Rect | null, goal: string, leaders: Coord[]}} Aim */

/**
 * @typedef {object} ScanSetup
 * @property {Remote} map The worker that holds the map, and hands out its tiles.
 * @property {() => Remote} startWorker
 * @property {string} engine "webgpu" takes even a software adapter, and "workers" takes none.
 * @property {number} workers How many hash on the CPU.
 * @property {(piece: Bytes) => Promise<void>} found
 * @property {() => void} changed
 */

export class Scan {
  /** @param {ScanSetup} setup */
  constructor(setup) {
    this.setup = setup;
    /** @type {"idle" | "running" | "finished"} */
    this.state = "idle";
    /** @type {Aim} */
    this.aim = { view: null, goal: "", leaders: [] };
    /** @type {Kernel[]} */
    this.kernels = [];
    this.meter = new Meter();
    /** @type {Kernel[]} The kernels whose batches the meter has counted. */
    this.metered = [];
    /** The requests under way that could bring more tiles or more kernels. */
    this.pending = 0;
    this.batchesInFlight = 0;
    this.areTilesLeft = false;
    this.isGpuStarting = false;
    this.hasWorkers = false;
    /** Why the GPU is not in use, and why the scan stopped, if there is a cause. */
    this.gpuProblem = "";
    this.problem = "";
  }

  get isBusy() {
    return this.state === "running" || this.batchesInFlight > 0;
  }

  /** @type {(aim: Aim) => Promise<Rect | undefined>} Returns a view of where it starts, unless it cannot. */
  start(aim) {
    this.state = "running";
    this.problem = "";
    this.meter.restart();
    const aimed = this.setAim(aim);
    if (this.kernels.length === 0 && !this.isGpuStarting) {
      const usesGpu = this.setup.engine !== "workers" && !this.gpuProblem;
      if (usesGpu) this.guarded(() => this.startGpu());
      // A shader can take long to compile, and the workers scan meanwhile.
      if (!usesGpu || this.setup.engine !== "webgpu") this.startWorkers();
    }
    this.setup.changed();
    return aimed;
  }

  pause() {
    if (this.state === "running") this.state = "idle";
    this.setup.changed();
  }

  /** @type {(aim: Aim) => Promise<Rect | undefined>} */
  setAim(aim) {
    this.aim = aim;
    return this.guarded(async () => {
      const { value: view } = await this.setup.map.ask({ ask: "aim", ...aim });
      this.areTilesLeft = true;
      return view;
    });
  }

  /**
   * Does something that the scan waits for. If it fails, the scan stops and says why.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  async guarded(work) {
    this.pending++;
    try {
      return await work();
    } catch (error) {
      this.problem = messageOf(error);
      this.state = "idle";
    } finally {
      this.pending--;
      this.feed();
    }
  }

  async startGpu() {
    const remote = this.setup.startWorker();
    this.isGpuStarting = true;
    try {
      const { value } = await remote.ask({ ask: "gpuKnownAnswer", allowsSoftware: this.setup.engine === "webgpu" });
      const device = value.isSoftware ? `${value.device}, a software adapter` : value.device;
      for (const idle of this.kernels.filter((kernel) => kernel.inFlight === 0)) idle.remote.stop();
      this.useKernels([new Kernel(remote, value.kernel, device)]);
      this.hasWorkers = false;
    } catch (error) {
      remote.stop();
      this.gpuProblem = messageOf(error);
      this.startWorkers();
    } finally {
      this.isGpuStarting = false;
    }
  }

  startWorkers() {
    if (this.hasWorkers) return;
    this.hasWorkers = true;
    this.guarded(async () => {
      const remotes = Array.from({ length: this.setup.workers }, this.setup.startWorker);
      try {
        const names = await Promise.all(remotes.map((remote) => remote.ask({ ask: "cpuKnownAnswer" })));
        if (this.hasWorkers)
          this.useKernels(remotes.splice(0).map((remote) => new Kernel(remote, names[0].value, null)));
      } catch (error) {
        this.hasWorkers = false;
        throw error;
      } finally {
        for (const unused of remotes) unused.stop();
      }
    });
  }

  /** @type {(kernels: Kernel[]) => void} Those that it had finish their batches, and then stop. */
  useKernels(kernels) {
    this.kernels = kernels;
    this.meter.restart();
  }

  feed() {
    if (this.state === "running" && this.areTilesLeft) {
      for (const kernel of this.kernels) while (kernel.inFlight < BATCHES_IN_FLIGHT) this.runBatch(kernel);
    }
    const isAwaited = this.pending > (this.isGpuStarting && this.kernels.length > 0 ? 1 : 0);
    if (this.state === "running" && !this.areTilesLeft && !isAwaited) this.state = "finished";
    this.setup.changed();
  }

  /** @type {(kernel: Kernel) => void} */
  runBatch(kernel) {
    kernel.inFlight++;
    this.batchesInFlight++;
    this.guarded(async () => {
      try {
        const { value: tiles } = await this.setup.map.ask({ ask: "take", cells: kernel.cells });
        if (tiles.length === 0) this.areTilesLeft = false;
        else await this.hash(kernel, tiles);
      } finally {
        kernel.inFlight--;
        this.batchesInFlight--;
        if (kernel.inFlight === 0 && !this.kernels.includes(kernel)) kernel.remote.stop();
      }
    });
  }

  /** @type {(kernel: Kernel, tiles: Tile[]) => Promise<void>} */
  async hash(kernel, tiles) {
    const piece = await kernel.hash(tiles).catch((error) => this.drop(kernel, tiles, messageOf(error)));
    if (!piece) return;
    if (this.kernels.includes(kernel)) {
      if (!this.metered.includes(kernel)) this.meter.reading = null;
      this.metered = this.kernels;
      this.meter.add(cellsIn(tiles));
    }
    await this.setup.found(piece);
  }

  /** @type {(kernel: Kernel, tiles: Tile[], reason: string) => Promise<void>} Its tiles go to the others. */
  async drop(kernel, tiles, reason) {
    const wasInUse = this.kernels.includes(kernel);
    this.kernels = this.kernels.filter((other) => other !== kernel);
    kernel.remote.stop(reason);
    await this.setup.map.ask({ ask: "giveBack", tiles });
    await this.setAim(this.aim);
    if (!wasInUse || this.kernels.length > 0) return;
    if (kernel.gpu) {
      this.gpuProblem = `${kernel.gpu} was dropped: ${reason}`;
      this.startWorkers();
    } else {
      this.hasWorkers = false;
      throw new Error(`every worker failed: ${reason}`);
    }
  }
}
