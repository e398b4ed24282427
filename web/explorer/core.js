// The Rust core, built for WebAssembly. src/browser/ is the other side, and lists the requests.

/** @typedef {{ask: string, [field: string]: unknown}} Request */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{task: string, unit: string, done: number}} Progress */

/**
 * @template [T=unknown]
 * @typedef {{value: T, bytes: Bytes, warnings: string[]}} Reply
 */

/** @typedef {{memory: WebAssembly.Memory, input: (length: number) => number, answer: (length: number) => void}} Exports */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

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
 * @param {(progress: Progress) => void} onProgress
 */
export async function startCore(module, onProgress = () => {}) {
  /** @type {Reply & {error?: string}} */
  let reply;
  /** @type {(pointer: number, length: number) => Bytes} */
  const memoryAt = (pointer, length) => new Uint8Array(exports.memory.buffer, pointer >>> 0, length >>> 0);
  const host = {
    milliseconds: () => performance.now(),
    /** @type {(json: number, jsonLength: number, bytes: number, bytesLength: number) => void} */
    send(json, jsonLength, bytes, bytesLength) {
      const message = JSON.parse(decoder.decode(memoryAt(json, jsonLength)));
      if (message.progress) onProgress(message.progress);
      else if (message.warning) reply.warnings.push(message.warning);
      else Object.assign(reply, message, { bytes: memoryAt(bytes, bytesLength).slice() });
    },
  };
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);

  /**
   * @template T
   * @param {Request} request
   * @param {Uint8Array} bytes
   * @returns {Reply<T>}
   */
  function ask(request, bytes = new Uint8Array()) {
    reply = { value: null, bytes: new Uint8Array(), warnings: [] };
    const json = encoder.encode(JSON.stringify(request));
    const length = json.length + bytes.length;
    const input = memoryAt(exports.input(length), length);
    input.set(json);
    input.set(bytes, json.length);
    try {
      exports.answer(json.length);
    } catch (trap) {
      // A panic has sent its own message.
      reply.error ??= messageOf(trap);
    }
    if (reply.error !== undefined) throw new Error(reply.error);
    return /** @type {Reply<T>} */ (reply);
  }
  return { ask };
}

/** @typedef {Awaited<ReturnType<typeof startCore>>} Core */
