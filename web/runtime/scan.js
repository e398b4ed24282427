// Drives the core's scheduler. The scheduler runs in the map's worker, and decides what each hashing worker does next.
// This file starts the hashing workers, carries each job to its worker, and reports each result back.

/** @import { Aim, Job, Rect, ScanEvent, Tile } from "../generated/types.js" */
/** @import { Bytes } from "./core.js" */
/** @import { Remote } from "./remote.js" */
import { kindOf, messageOf } from "./core.js";
import { Meter, rateText } from "./meter.js";

/**
 * @typedef {object} ScanSetup
 * @property {Remote} map The worker that holds the map and runs the scheduler.
 * @property {() => Remote} startWorker
 * @property {string} engine "webgpu" uses only the GPU, even if it is a software adapter, and "workers" uses only the
 *   CPU. Anything else uses the CPU and a real GPU together.
 * @property {number} workers How many workers hash on the CPU.
 * @property {(piece: Bytes) => Promise<void>} found Adds a confirmed piece to the map.
 * @property {() => Promise<void>} [hasRoom] Holds up a worker's next batch until the earlier pieces are used up.
 * @property {() => void} changed
 */

/**
 * A worker whose kernel has given the known answer.
 * @typedef {object} HashingWorker
 * @property {Remote} remote
 * @property {string} kernel
 * @property {string | null} gpu The GPU's name, or null for a worker on the CPU.
 * @property {boolean} [hasFailed]
 */

const MAX_WORKERS = 32;

/**
 * Returns how many workers hash on the CPU. Unless a number is asked for, each CPU core gets a worker. With more than
 * two cores, one core is left for the page.
 */
export function workerCount(asked = 0) {
  const cores = navigator.hardwareConcurrency;
  return Math.min(MAX_WORKERS, asked >= 1 ? Math.floor(asked) : cores > 2 ? cores - 1 : cores);
}

/** @type {Tile[]} The smallest batch. Almost all of its time is latency. */
const ONE_CHUNK = [[[0, 0], 16]];

/** After a GPU is lost, as when the computer sleeps, these are the pauses before each request for a new GPU. */
const GPU_RETRY_MILLISECONDS = [1000, 5000, 30_000];
/** A GPU that has worked for this long gets all of those retries again. */
const GPU_RECOVERY_MILLISECONDS = 60_000;

export class Scan {
  /** @param {ScanSetup} setup */
  constructor(setup) {
    this.setup = setup;
    /** @type {"idle" | "running" | "finished"} */
    this.state = "idle";
    /** @type {Aim} */
    this.aim = { view: null, choices: { goal: "" }, leaders: [] };
    /** @type {Map<number, HashingWorker>} By the scheduler's number for the worker. */
    this.workers = new Map();
    this.meter = new Meter();
    /** @type {HashingWorker[]} The workers whose rate the meter shows. */
    this.metered = [];
    /** How many jobs are running, and how many events the scheduler has not answered yet. */
    this.jobs = 0;
    this.unansweredEvents = 0;
    /** @type {"unused" | "starting" | "started"} A lost GPU becomes unused again. */
    this.gpuState = "unused";
    /** How often the GPU has been requested again since it last worked for long, and when it last joined. */
    this.gpuRetries = 0;
    this.gpuJoinedAt = 0;
    /** @type {"unused" | "starting" | "started"} */
    this.cpuState = "unused";
    /** Why the GPU could not be started, if it could not. */
    this.gpuProblem = "";
    /** @type {string[]} The scheduler's warnings, such as that it has dropped a kernel. */
    this.warnings = [];
    /** Why the scan stopped, if it failed. */
    this.problem = "";
  }

  get isBusy() {
    return this.state === "running" || this.jobs > 0 || this.unansweredEvents > 0;
  }

  /** The kernels that hash, each with its device, such as "2 Web Workers". */
  get kernels() {
    const onCpu = this.metered.filter(({ gpu }) => !gpu);
    const device = `${onCpu.length} Web Worker${onCpu.length === 1 ? "" : "s"}`;
    return [
      ...this.metered.filter(({ gpu }) => gpu).map(({ kernel, gpu }) => ({ kernel, device: `WebGPU (${gpu})` })),
      ...onCpu.slice(0, 1).map(({ kernel }) => ({ kernel, device })),
    ];
  }

  /** The rate and the devices, such as "310K hashes a second on 2 Web Workers". Empty before the first scan. */
  get rateLine() {
    const isRunning = this.state === "running";
    const devices = this.kernels.map(({ device }) => device).join(" and ");
    if (!devices) return isRunning ? "Starting…" : "";
    const { reading } = this.meter;
    return `${!isRunning ? "Hashed" : reading ? rateText(reading.rate) : "Hashing"} on ${devices}`;
  }

  /** @type {(aim: Aim) => Promise<Rect | null>} Returns a view of where the scan starts, or null if it failed. */
  start(aim) {
    this.state = "running";
    this.problem = "";
    this.meter.restart();
    const aimed = this.setAim(aim);
    const { engine } = this.setup;
    if (engine !== "workers") this.startGpu();
    // A shader can take a long time to compile, so the CPU workers do not wait for it.
    if (engine !== "webgpu") this.startCpuWorkers();
    this.setup.changed();
    return aimed;
  }

  /** The batches in flight still finish. */
  pause() {
    if (this.state !== "running") return;
    this.state = "idle";
    this.report({ is: "pause" });
    this.setup.changed();
  }

  /** @type {(aim: Aim) => Promise<Rect | null>} Turns a running scan to another part of the world. */
  setAim(aim) {
    this.aim = aim;
    return this.report({ is: "aim", aim });
  }

  /** @type {(error: unknown) => void} */
  stopWith(error) {
    this.problem = messageOf(error);
    this.pause();
    this.setup.changed();
  }

  /**
   * Tells the scheduler what has happened, and does what it answers.
   * @type {(event: ScanEvent) => Promise<Rect | null>} After an aim, returns a view of where the scan starts.
   */
  async report(event) {
    this.unansweredEvents++;
    try {
      const { value: update, warnings } = await this.setup.map.ask({ ask: "scan", event });
      this.warnings.push(...warnings);
      for (const id of update.dismissed) this.dismiss(id);
      for (const job of update.jobs) this.run(job);
      // If later events are on their way to the scheduler, this status may already be out of date.
      if (this.state === "running" && this.unansweredEvents === 1) {
        if (update.status === "complete") this.state = "finished";
        if (update.status === "needsWorkers") this.findWorkers();
      }
      return update.start;
    } catch (error) {
      this.stopWith(error);
      return null;
    } finally {
      this.unansweredEvents--;
      this.setup.changed();
    }
  }

  /** When no worker is left, the CPU takes over from the GPU. If the CPU has failed too, the scan stops. */
  findWorkers() {
    if (this.gpuState === "starting" || this.cpuState === "starting") return;
    if (this.cpuState === "unused") return void this.startCpuWorkers();
    // Pressing Scan again then starts new workers.
    this.cpuState = "unused";
    this.stopWith("every worker failed");
  }

  async startGpu() {
    if (this.gpuState !== "unused") return;
    this.gpuState = "starting";
    const remote = this.setup.startWorker();
    try {
      const { value } = await remote.ask({ ask: "gpuKnownAnswer", allowsSoftware: this.setup.engine === "webgpu" });
      const gpu = value.isSoftware ? `${value.device}, a software adapter` : value.device;
      await this.add({ remote, kernel: value.kernel, gpu });
      this.gpuProblem = "";
      this.gpuJoinedAt = performance.now();
    } catch (error) {
      remote.stop();
      this.gpuProblem = messageOf(error);
    }
    this.gpuState = "started";
    // Just after the computer wakes, the browser may not have its GPU back yet.
    if (this.gpuProblem && this.gpuRetries > 0) this.retryGpu();
    this.report({ is: "ready" });
  }

  /** Asks for the GPU again after a pause. When the retries are used up, the next press of Scan asks again. */
  retryGpu() {
    this.gpuState = "unused";
    const pause = GPU_RETRY_MILLISECONDS[this.gpuRetries++];
    if (pause) setTimeout(() => this.state === "running" && this.startGpu(), pause);
  }

  async startCpuWorkers() {
    if (this.cpuState !== "unused") return;
    this.cpuState = "starting";
    const startOne = async () => {
      const remote = this.setup.startWorker();
      try {
        await this.add({ remote, kernel: (await remote.ask({ ask: "cpuKnownAnswer" })).value, gpu: null });
      } catch (error) {
        remote.stop();
        const warning = `A Web Worker could not start: ${messageOf(error)}`;
        if (!this.warnings.includes(warning)) this.warnings.push(warning);
      }
    };
    await Promise.all(Array.from({ length: this.setup.workers }, startOne));
    this.cpuState = "started";
    this.report({ is: "ready" });
  }

  /** @type {(worker: HashingWorker) => Promise<void>} */
  async add(worker) {
    const { value: id } = await this.setup.map.ask({ ask: "addWorker", kernel: worker.kernel, gpu: worker.gpu });
    this.workers.set(id, worker);
    this.meter.restart();
  }

  /** @type {(id: number) => void} */
  dismiss(id) {
    this.workers.get(id)?.remote.stop();
    if (this.workers.delete(id)) this.meter.restart();
  }

  /** @type {(job: Job) => Promise<void>} */
  async run(job) {
    const worker = this.workers.get(job.worker);
    if (!worker) return;
    this.jobs++;
    /** @type {ScanEvent} */
    let event;
    try {
      event = job.job === "hash" ? await this.hash(worker, job) : await measureLatency(worker, job);
    } catch (error) {
      const isWrongAnswer = kindOf(error) === "wrongAnswer";
      event = { is: "failed", worker: job.worker, isWrongAnswer, cause: messageOf(error) };
      // A GPU that gave a wrong answer is never used again. Its other batches fail too, and only the first counts.
      if (worker.gpu && !worker.hasFailed && !isWrongAnswer) {
        if (performance.now() - this.gpuJoinedAt > GPU_RECOVERY_MILLISECONDS) this.gpuRetries = 0;
        this.retryGpu();
      }
      worker.hasFailed = true;
    }
    this.jobs--;
    this.report(event);
  }

  /** @type {(worker: HashingWorker, job: Extract<Job, {job: "hash"}>) => Promise<ScanEvent>} */
  async hash(worker, { worker: id, batch, tiles }) {
    const piece = await hashOn(worker, tiles);
    const workers = [...this.workers.values()];
    if (workers.length !== this.metered.length || !this.metered.includes(worker)) this.meter.reading = null;
    this.metered = workers;
    this.meter.add(tiles.reduce((cells, [, side]) => cells + side * side, 0));
    // The map's worker answers in order, so it has the piece before it hears that the batch is finished.
    this.setup.found(piece).catch((error) => this.stopWith(error));
    await this.setup.hasRoom?.();
    return { is: "finished", worker: id, batch };
  }
}

/** @type {(worker: HashingWorker, tiles: Tile[]) => Promise<Bytes>} Returns the tiles' piece of the map. */
async function hashOn({ remote, gpu }, tiles) {
  return (await remote.ask(gpu ? { ask: "gpuHash", tiles } : { ask: "cpuHash", tiles })).bytes;
}

/**
 * Times several tiny batches that are in flight together, as a scan's batches are. Firefox looks for a GPU's results
 * only every 100 ms, but batches that are in flight together share that wait.
 * @type {(worker: HashingWorker, job: Extract<Job, {job: "measureLatency"}>) => Promise<ScanEvent>}
 */
async function measureLatency(worker, { worker: id, batches }) {
  const start = performance.now();
  await Promise.all(Array.from({ length: batches }, () => hashOn(worker, ONE_CHUNK)));
  return { is: "latencyMeasured", worker: id, milliseconds: (performance.now() - start) / batches };
}
