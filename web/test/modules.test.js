// The explorer's WebAssembly module, and its copy for browsers without relaxed SIMD.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { wasmOpt } from "../wasm-opt.js";

const dist = join(import.meta.dirname, "../dist");

// The compiler may use relaxed instructions in any code that it compiles together with the relaxed-simd kernel.
// They would trap in the copy.
test("the only relaxed instruction is the kernel's multiply-add", () => {
  const text = wasmOpt(join(dist, "dfmap.wasm"), "--print-minified");
  assert.deepEqual(new Set(text.match(/\(\w+\.relaxed_\w+/g)), new Set(["(f64x2.relaxed_madd"]));
});
