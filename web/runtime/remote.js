// The page's handle on a Web Worker that runs a core, with a world open in it.

/** @import { Progress } from "../generated/types.js" */
/** @import { Bytes } from "./core.js" */
/** @import { WorkerAnswer, WorkerMessage, WorkerRequest } from "./worker.js" */
import { CoreError } from "./core.js";

/**
 * What a core needs to open a world. `bytes` are a preset's name or a configuration, and `file` is the name of the file
 * that they came from.
 * @typedef {{bytes: Bytes, file: string | null, radius?: string | null}} Source
 */

/**
 * The compiled core, and the address of the script that runs it in a worker.
 * @typedef {{module: WebAssembly.Module, workerUrl: string}} Program
 */

/**
 * The script gets an address in memory. So a worker can start with no network, and on a page of any origin.
 * @type {(module: WebAssembly.Module, workerScript: string) => Program}
 */
export const programOf = (module, workerScript) => ({
  module,
  workerUrl: URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" })),
});

export class Remote {
  /**
   * @param {Program} program
   * @param {Source} source
   * @param {(error: CoreError) => void} [onCrash] Called if the core crashes. The worker has then been stopped.
   */
  constructor({ module, workerUrl }, { bytes, file, radius = null }, onCrash) {
    this.onCrash = onCrash;
    this.worker = new Worker(workerUrl, { type: "module" });
    /** @type {Map<number, {resolve: (answer: unknown) => void, reject: (error: Error) => void}>} By the request's number. */
    this.waiting = new Map();
    this.requests = 0;
    /** @type {Error | null} Why the worker answers no more, once it has ended. */
    this.end = null;
    /** @type {(progress: Progress) => void} */
    this.onProgress = () => {};

    this.worker.addEventListener("message", ({ data }) => this.receive(data));
    this.worker.addEventListener("error", ({ message }) =>
      this.stop(`a worker failed: ${message ?? "it did not load"}`),
    );
    this.opened = this.ask({ ask: "open", file, radius }, bytes, module);
    this.opened.catch((error) => this.stop(error));
  }

  /**
   * Requests are answered in order.
   * @template {WorkerRequest} R
   * @param {R} request
   * @param {Bytes} [bytes]
   * @param {WebAssembly.Module} [module] Only the first request carries the module.
   * @returns {Promise<WorkerAnswer<R>>}
   */
  ask(request, bytes, module) {
    if (this.end) return Promise.reject(this.end);
    const number = this.requests++;
    this.worker.postMessage({ module, number, request, bytes });
    const answer = new Promise((resolve, reject) => this.waiting.set(number, { resolve, reject }));
    return /** @type {Promise<WorkerAnswer<R>>} */ (answer);
  }

  /** @type {(posted: WorkerMessage) => void} */
  receive(posted) {
    if ("progress" in posted) return this.onProgress(posted.progress);
    const request = this.waiting.get(posted.number);
    this.waiting.delete(posted.number);
    if ("answer" in posted) return request?.resolve(posted.answer);
    const { kind, message } = posted;
    if (!kind) return request?.reject(new Error(message));
    const error = new CoreError({ kind, message });
    request?.reject(error);
    if (kind !== "crashed" || this.end) return;
    this.stop(error);
    this.onCrash?.(error);
  }

  /** @type {(reason?: string | Error) => void} Ends the worker at once. Every unanswered request fails. */
  stop(reason = "stopped") {
    this.end ??= typeof reason === "string" ? new Error(reason) : reason;
    this.worker.terminate();
    for (const { reject } of this.waiting.values()) reject(this.end);
    this.waiting.clear();
  }
}

/** Starts workers, and can stop all of them at once. */
export class Workers {
  /**
   * @param {Program} program
   * @param {(error: CoreError) => void} [onCrash]
   */
  constructor(program, onCrash) {
    this.program = program;
    this.onCrash = onCrash;
    /** @type {Remote[]} */
    this.running = [];
    this.isClosed = false;
  }

  /** @type {(source: Source) => Remote} */
  start(source) {
    const remote = new Remote(this.program, source, this.onCrash);
    this.running = [...this.running.filter(({ end }) => !end), remote];
    if (this.isClosed) remote.stop();
    return remote;
  }

  /** Stops every worker, including any that is started later. */
  close() {
    this.isClosed = true;
    for (const remote of this.running) remote.stop();
  }
}
