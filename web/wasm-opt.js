// Runs Binaryen's wasm-opt, which rewrites and prints WebAssembly modules.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** What the compiler uses. With more features, wasm-opt could write a module that older browsers refuse. */
const FEATURES = "simd relaxed-simd bulk-memory sign-ext nontrapping-float-to-int reference-types multivalue";

/** @type {(...words: string[]) => string} Returns what wasm-opt printed. */
export function wasmOpt(...words) {
  const program = join(import.meta.dirname, "node_modules/binaryen/bin/wasm-opt");
  const flags = FEATURES.split(" ").map((feature) => `--enable-${feature}`);
  return execFileSync(process.execPath, [program, ...flags, ...words], { encoding: "latin1", maxBuffer: 1 << 28 });
}
