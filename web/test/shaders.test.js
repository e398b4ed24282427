// The shaders that need no 64-bit integers compile in a browser, whose compiler is not the one that dfmap uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { cleanUp, folder, launch } from "./support.js";

const shaders = new URL("../../shaders/", import.meta.url);
const read = (name) => readFileSync(new URL(name, shaders), "utf8");

const browser = await launch("--enable-unsafe-webgpu");
after(() => browser.close());
after(cleanUp);

// WebGPU is missing from a blank page, and present in one that comes from a file.
const page = await browser.newPage();
writeFileSync(join(folder, "empty.html"), "<title>shaders</title>");
await page.goto(pathToFileURL(join(folder, "empty.html")).href);

/** Builds both of the scan's pipelines, and returns what the compiler said. */
const compile = (code) =>
  page.evaluate(async (code) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const module = device.createShaderModule({ code });
    const { messages } = await module.getCompilationInfo();
    if (messages.length > 0) return messages.map(({ lineNum, message }) => `${lineNum}: ${message}`);
    for (const entryPoint of ["hash_columns", "hash_cells"]) {
      await device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } });
    }
    return [];
  }, code);

for (const hash of readdirSync(new URL("hash/", shaders))) {
  test(`${hash} compiles in WebGPU with the narrow arithmetic`, async () => {
    assert.deepEqual(await compile(["scan.wgsl", `hash/${hash}`, "field/narrow.wgsl"].map(read).join("\n")), []);
  });
}

test("a shader that lacks its hash does not", async () => {
  assert.match((await compile(["scan.wgsl", "field/narrow.wgsl"].map(read).join("\n")))[0], /unresolved/);
});
