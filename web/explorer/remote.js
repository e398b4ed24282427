// A core that runs in a worker, with a world open in it.

/** @import { Bytes, Progress, Reply, Request } from "./core.js" */

/**
 * What a core needs to open a world: a preset's name or a configuration, and the name of the file that held that.
 * @typedef {{bytes: Bytes, file: string | null, radius?: string | null}} Source
 */

export class Remote {
  /**
   * @param {WebAssembly.Module} module
   * @param {Source} source
   */
  constructor(module, { bytes, file, radius }) {
    this.module = module;
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    /** @type {Map<number, {resolve: (reply: Reply) => void, reject: (error: Error) => void}>} By request. */
    this.waiting = new Map();
    this.requests = 0;
    /** @type {Error | null} Why it answers no more. */
    this.end = null;
    /** @type {(progress: Progress) => void} */
    this.onProgress = () => {};

    this.worker.addEventListener("message", ({ data: { progress, number, reply, error } }) => {
      if (progress) return this.onProgress(progress);
      if (reply) this.waiting.get(number)?.resolve(reply);
      else this.waiting.get(number)?.reject(new Error(error));
      this.waiting.delete(number);
    });
    this.worker.addEventListener("error", ({ message }) =>
      this.stop(`a worker failed: ${message ?? "it did not load"}`),
    );
    /** @type {Promise<Reply<string>>} The world's name. */
    this.opened = this.ask({ ask: "open", file, radius }, bytes, module);
    this.opened.catch((error) => this.stop(error.message));
  }

  /**
   * Requests are answered in order.
   * @template T
   * @param {Request} request
   * @param {Bytes} [bytes]
   * @param {WebAssembly.Module} [module] Only the first request has it.
   * @returns {Promise<Reply<T>>}
   */
  ask(request, bytes, module) {
    if (this.end) return Promise.reject(this.end);
    const number = this.requests++;
    this.worker.postMessage({ module, number, request, bytes });
    /** @type {Promise<Reply>} */
    const reply = new Promise((resolve, reject) => this.waiting.set(number, { resolve, reject }));
    return /** @type {Promise<Reply<T>>} */ (reply);
  }

  /** Ends the worker at once. What it has not answered fails. */
  stop(reason = "stopped") {
    this.end ??= new Error(reason);
    this.worker.terminate();
    for (const { reject } of this.waiting.values()) reject(this.end);
    this.waiting.clear();
  }
}
