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

export class Remote {
  /**
   * @param {WebAssembly.Module} module
   * @param {Source} source
   * @param {(error: CoreError) => void} [onCrash] Called if the core crashes. The worker has then been stopped.
   */
  constructor(module, { bytes, file, radius = null }, onCrash) {
    this.module = module;
    this.onCrash = onCrash;
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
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
