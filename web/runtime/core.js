// The Rust core, built for WebAssembly. src/browser/protocol.rs lists the requests that it answers.
//
// The files in this folder run cores, workers and WebGPU. They use no DOM, so any front end can use them.

/** @import { Failure, FailureKind, Message, Progress, Reply, Request } from "../generated/types.js" */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * The core's answer to a request of type R, and the warnings that it gave while it worked.
 * @template {Request} R
 * @typedef {{value: Extract<Reply, {ask: R["ask"]}>["value"], bytes: Bytes, warnings: string[]}} Answer
 */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} allow_relaxed_simd
 * @property {(length: number) => number} input
 * @property {(length: number) => void} answer
 */

/**
 * Whether the browser accepts a tiny module whose only function runs `f64x2.relaxed_madd` on its argument. A browser
 * refuses a whole module if it lacks any instruction in the module, so the core comes with and without relaxed SIMD.
 */
export const HAS_RELAXED_SIMD = WebAssembly.validate(
  Uint8Array.of(
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // The header.
    ...[1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b, 3, 2, 1, 0], // The function's type.
    ...[10, 13, 1, 11, 0, 0x20, 0, 0x20, 0, 0x20, 0, 0xfd, 0x87, 2, 0x0b], // The function's code.
  ),
);

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A request failed. Code decides what to do from `kind`. The message is only for people to read. */
export class CoreError extends Error {
  /** @param {Failure} failure */
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

/** @type {(error: unknown) => FailureKind | null} Returns null for an error that did not come from the core. */
export const kindOf = (error) => (error instanceof CoreError ? error.kind : null);

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

/** @type {(parts: Bytes[]) => Promise<Bytes>} */
export const joined = async (parts) => new Uint8Array(await new Blob(parts).arrayBuffer());

/** @type {(bytes: Bytes, lengths: number[]) => Bytes[]} */
export function split(bytes, lengths) {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
}

/**
 * @param {WebAssembly.Module} module
 * @param {object} [listeners]
 * @param {(progress: Progress) => void} [listeners.onProgress]
 * @param {(error: CoreError) => void} [listeners.onCrash] Called once. Every later request fails with the same error.
 */
export async function startCore(module, { onProgress, onCrash } = {}) {
  /** @type {{value: unknown, bytes: Bytes, warnings: string[], failure?: Failure}} What the core has sent so far. */
  let received;
  /** @type {CoreError | null} */
  let crash = null;

  /** @type {(pointer: number, length: number) => Bytes} */
  const memoryAt = (pointer, length) => new Uint8Array(exports.memory.buffer, pointer >>> 0, length >>> 0);
  const host = {
    milliseconds: () => performance.now(),
    /** @type {(json: number, jsonLength: number, bytes: number, bytesLength: number) => void} */
    send(json, jsonLength, bytes, bytesLength) {
      /** @type {Message} */
      const message = JSON.parse(decoder.decode(memoryAt(json, jsonLength)));
      if ("progress" in message) onProgress?.(message.progress);
      else if ("warning" in message) received.warnings.push(message.warning);
      else if ("failure" in message) received.failure = message.failure;
      else Object.assign(received, { value: message.reply.value, bytes: memoryAt(bytes, bytesLength).slice() });
    },
  };
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);
  if (HAS_RELAXED_SIMD) exports.allow_relaxed_simd();

  /**
   * @template {Request} R
   * @param {R} request
   * @param {Uint8Array} bytes
   * @returns {Answer<R>}
   */
  function ask(request, bytes = new Uint8Array()) {
    if (crash) throw crash;
    received = { value: null, bytes: new Uint8Array(), warnings: [] };
    const json = encoder.encode(JSON.stringify(request));
    const length = json.length + bytes.length;
    try {
      const input = memoryAt(exports.input(length), length);
      input.set(json);
      input.set(bytes, json.length);
      exports.answer(json.length);
    } catch (trap) {
      // The core stopped in the middle of its work, so its memory cannot be trusted again. A panic sends a
      // failure before it stops, but running out of memory does not.
      crash = new CoreError({ kind: "crashed", message: received.failure?.message ?? messageOf(trap) });
      onCrash?.(crash);
      throw crash;
    }
    if (received.failure) throw new CoreError(received.failure);
    return /** @type {Answer<R>} */ (received);
  }
  return { ask };
}

/** @typedef {Awaited<ReturnType<typeof startCore>>} Core */
