// Runs a core in a Web Worker. The page talks to it through remote.js.

/** @import { Progress, Request, FailureKind, Tile } from "../generated/types.js" */
/** @import { Answer, Bytes, Core } from "./core.js" */
/** @import { GpuDescription } from "./gpu.js" */
import { kindOf, messageOf, startCore } from "./core.js";
import { Gpu } from "./gpu.js";

/**
 * A worker answers the core's own requests, and two more that need WebGPU.
 * @typedef {Request | {ask: "gpuKnownAnswer", allowsSoftware: boolean} | {ask: "gpuHash", tiles: Tile[]}} WorkerRequest
 */

/**
 * @template {WorkerRequest} R
 * @typedef {R extends Request ? Answer<R>
 *   : {value: R["ask"] extends "gpuKnownAnswer" ? GpuDescription : null, bytes: Bytes, warnings: string[]}} WorkerAnswer
 */

/**
 * `number` says which request is answered. An error has no kind unless it came from the core.
 * @typedef {{progress: Progress} | {number: number, answer: WorkerAnswer<WorkerRequest>}
 *   | {number: number, kind: FailureKind | null, message: string}} WorkerMessage
 */

/** @type {Promise<Core>} */
let starting;
/** @type {Gpu} */
let gpu;

/** @type {(message: WorkerMessage, transfer?: ArrayBuffer[]) => void} */
const post = (message, transfer = []) => postMessage(message, { transfer });

/** @type {(request: WorkerRequest, bytes?: Bytes) => Promise<WorkerAnswer<WorkerRequest>>} */
async function answerTo(request, bytes) {
  const core = await starting;
  if (request.ask === "gpuHash") return gpu.hash(request.tiles);
  if (request.ask !== "gpuKnownAnswer") return /** @type {WorkerAnswer<Request>} */ (core.ask(request, bytes));
  gpu = await Gpu.open(core, request.allowsSoftware);
  return { value: gpu.description, bytes: new Uint8Array(), warnings: [] };
}

addEventListener("message", async ({ data: { module, number, request, bytes } }) => {
  starting ??= startCore(module, { onProgress: (progress) => post({ progress }) });
  try {
    const answer = await answerTo(request, bytes);
    post({ number, answer }, [answer.bytes.buffer]);
  } catch (error) {
    post({ number, kind: kindOf(error), message: messageOf(error) });
  }
});
