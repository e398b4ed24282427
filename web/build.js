// Writes the explorer and the plugin to dist/, as a static site. With --serve, it then serves the site on this machine.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";
import { buildPlugin } from "./build-plugin.js";
import { wasmOpt } from "./wasm-opt.js";

const TARGET = "wasm32-unknown-unknown";

/** @type {(...parts: string[]) => string} */
const inWeb = (...parts) => join(import.meta.dirname, ...parts);

/** @returns {string} The path of the WebAssembly module. */
function buildCore() {
  const flags = `-p dfmap --lib --crate-type cdylib --no-default-features --features explorer --profile explorer --target ${TARGET}`;
  const messages = execFileSync("cargo", ["rustc", ...flags.split(" "), "--message-format=json-render-diagnostics"], {
    cwd: inWeb(".."),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const files = messages
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith(".wasm"));
}

const core = buildCore();
rmSync(inWeb("dist"), { recursive: true, force: true });
const bundler = await context({
  entryPoints: ["explorer/main.js", "explorer/style.css", "runtime/worker.js"].map((name) => inWeb(name)),
  entryNames: "[name]",
  outdir: inWeb("dist"),
  bundle: true,
  format: "esm",
});
await bundler.rebuild();
copyFileSync(core, inWeb("dist/dfmap.wasm"));
// In this copy every relaxed instruction traps. Browsers that load the copy never run the relaxed-simd kernel.
wasmOpt(core, "--remove-relaxed-simd", "-o", inWeb("dist/dfmap-without-relaxed-simd.wasm"));
for (const name of ["index.html", "icon.svg"]) copyFileSync(inWeb("explorer", name), inWeb("dist", name));
await buildPlugin();

if (process.argv.includes("--serve")) {
  // The game's page has another origin, and must be allowed to import the plugin.
  const { port } = await bundler.serve({ servedir: inWeb("dist"), host: "127.0.0.1", cors: { origin: "*" } });
  console.log(`The explorer is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
