// Runs the scan's shader on WebGPU. The core fills the shader's buffers, reads its output and confirms its hits.

/** @import { GpuBatch as Batch, Tile } from "../generated/types.js" */
/** @import { Answer, Bytes, Core } from "./core.js" */
import { CoreError, kindOf, messageOf, split } from "./core.js";

const WORKGROUP_SIZE = 64;
/** The most workgroups along one axis of a dispatch; every adapter allows this many. */
const GRID_WIDTH = 32768;
/** A device that gives no answer for this long counts as lost. */
const TIMEOUT_MILLISECONDS = 60_000;
/** @type {GPUBufferBindingType[]} The buffers of shaders/scan.wgsl. */
const BINDINGS = ["uniform", "read-only-storage", "read-only-storage", "storage", "storage"];

/** @typedef {Answer<{ask: "gpuFinish", batch: number}>} Finished Its bytes are the batch's piece of the map. */
/** @typedef {{kernel: string, device: string, isSoftware: boolean}} GpuDescription */

export class Gpu {
  /** @type {(core: Core, allowsSoftware: boolean) => Promise<Gpu>} Fails unless the GPU gives the known answer. */
  static async open(core, allowsSoftware) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("this browser offers no GPU through WebGPU");
    if (adapter.info.isFallbackAdapter && !allowsSoftware) throw new Error("WebGPU has only a software adapter here");
    const { value: knownAnswer } = core.ask({ ask: "gpuStart", tiles: null });
    const gpu = new Gpu(core, adapter.info, await adapter.requestDevice(), knownAnswer);
    await gpu.run(knownAnswer).catch((error) => {
      throw kindOf(error) === "crashed" ? error : new Error(`the GPU failed its first test (${messageOf(error)})`);
    });
    return gpu;
  }

  /**
   * @param {Core} core
   * @param {GPUAdapterInfo} info
   * @param {GPUDevice} device
   * @param {Batch} first Any batch of the world's hash. The shader is made for that hash.
   */
  constructor(core, info, device, { batch }) {
    this.core = core;
    this.device = device;
    const { value: shader } = core.ask({ ask: "gpuShader", batch, workgroupSize: WORKGROUP_SIZE });
    const name = info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(" ");
    /** @type {GpuDescription} */
    this.description = { kernel: shader.kernel, device: name || "an unnamed GPU", isSoftware: info.isFallbackAdapter };

    /** @type {string | null} The first error that the device reported. */
    this.failure = null;
    device.lost.then(({ message }) => {
      this.failure ??= `it was lost. ${message}`.trim();
    });
    device.onuncapturederror = (event) => {
      event.preventDefault();
      this.failure ??= event.error.message;
    };

    const visibility = GPUShaderStage.COMPUTE;
    const entries = BINDINGS.map((type, binding) => ({ binding, visibility, buffer: { type } }));
    this.bindings = device.createBindGroupLayout({ entries });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [this.bindings] });
    const module = device.createShaderModule({ code: shader.code });
    this.pipelines = Promise.all(
      ["hash_columns", "hash_cells"].map((entryPoint) =>
        device.createComputePipelineAsync({ layout, compute: { module, entryPoint } }),
      ),
    );
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    /** Every dispatch writes here. Its output is then copied to a buffer that no other batch in flight uses. */
    this.output = device.createBuffer({ size: shader.outputBytes, usage });
    /** @type {GPUBuffer[]} */
    this.idleReadbacks = [];
  }

  /** @type {(tiles: Tile[]) => Promise<Finished>} */
  hash(tiles) {
    return this.run(this.core.ask({ ask: "gpuStart", tiles }).value);
  }

  /** @type {(batch: Batch) => Promise<Finished>} */
  async run(batch) {
    try {
      await this.runCells(batch, 0, batch.cells);
      return this.core.ask({ ask: "gpuFinish", batch: batch.batch });
    } catch (error) {
      throw this.failure && kindOf(error) !== "crashed" ? new Error(this.failure) : error;
    }
  }

  /** @type {(batch: Batch, start: number, end: number) => Promise<void>} */
  async runCells(batch, start, end) {
    const readback = this.dispatch(await this.pipelines, batch, start, end);
    const timer = setTimeout(() => {
      this.failure ??= "it gave no answer for a minute";
      this.device.destroy();
    }, TIMEOUT_MILLISECONDS);
    await readback.mapAsync(GPUMapMode.READ).finally(() => clearTimeout(timer));
    const output = new Uint8Array(readback.getMappedRange());
    const isWhole = this.core.ask({ ask: "gpuRead", batch: batch.batch }, output).value;
    readback.unmap();
    this.idleReadbacks.push(readback);

    if (isWhole) return;
    // The buffer of hits overflowed, so each half of the cells is hashed again.
    if (end - start <= batch.hitCapacity)
      throw new CoreError({ kind: "wrongAnswer", message: "it nominated more cells than it was given" });
    const middle = Math.floor((start + end) / 2);
    await this.runCells(batch, start, middle);
    await this.runCells(batch, middle, end);
  }

  /** @type {(pipelines: GPUComputePipeline[], batch: Batch, start: number, end: number) => GPUBuffer} */
  dispatch([hashColumns, hashCells], { batch }, start, end) {
    const { device, output } = this;
    const { value: input, bytes } = this.core.ask({ ask: "gpuInput", batch, start, end });
    const buffers = split(bytes, input.lengths).map((contents, binding) => this.filled(contents, BINDINGS[binding]));
    buffers.push(device.createBuffer({ size: input.columnBytes, usage: GPUBufferUsage.STORAGE }));
    const entries = [...buffers, output].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const group = device.createBindGroup({ layout: this.bindings, entries });

    const encoder = device.createCommandEncoder();
    encoder.clearBuffer(output);
    for (const { pipeline, invocations } of [
      { pipeline: hashColumns, invocations: input.columns },
      { pipeline: hashCells, invocations: end - start },
    ]) {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      const workgroups = Math.ceil(invocations / WORKGROUP_SIZE);
      const rows = Math.ceil(workgroups / GRID_WIDTH);
      pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
      pass.end();
    }
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const readback = this.idleReadbacks.pop() ?? device.createBuffer({ size: output.size, usage });
    encoder.copyBufferToBuffer(output, 0, readback, 0, output.size);
    device.queue.submit([encoder.finish()]);
    // WebGPU keeps a destroyed buffer until the submitted work that uses it is done.
    for (const buffer of buffers) buffer.destroy();
    return readback;
  }

  /** @type {(contents: Bytes, type: GPUBufferBindingType) => GPUBuffer} */
  filled(contents, type) {
    const usage = GPUBufferUsage.COPY_DST | (type === "uniform" ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE);
    const buffer = this.device.createBuffer({ size: contents.length, usage });
    this.device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }
}
