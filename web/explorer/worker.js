// A core on a thread of its own. remote.js is the other side.

/** @import { Bytes, Core, Reply, Request } from "./core.js" */
import { messageOf, startCore } from "./core.js";
import { Gpu } from "./gpu.js";

/** @type {Promise<Core>} */
let starting;
/** @type {Gpu} */
let gpu;

/** @type {(request: Request, bytes?: Bytes) => Promise<Reply>} Only the GPU's requests wait for anything. */
async function answer(request, bytes) {
  const core = await starting;
  if (request.ask === "gpuHash") return gpu.hash(request.tiles);
  if (request.ask !== "gpuKnownAnswer") return core.ask(request, bytes);
  gpu = await Gpu.open(core, request.allowsSoftware === true);
  return { value: gpu.description, bytes: new Uint8Array(), warnings: [] };
}

addEventListener("message", async ({ data: { module, number, request, bytes } }) => {
  starting ??= startCore(module, (progress) => postMessage({ progress }));
  try {
    const reply = await answer(request, bytes);
    postMessage({ number, reply }, { transfer: [reply.bytes.buffer] });
  } catch (error) {
    postMessage({ number, error: messageOf(error) });
  }
});
