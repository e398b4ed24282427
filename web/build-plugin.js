// Writes dist/plugin.js, which holds everything that it needs. dist/ must already have the core and the worker.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** @type {(path: string) => Buffer} */
const read = (path) => readFileSync(join(import.meta.dirname, path));

/** @type {(name: string) => string} */
const packed = (name) => JSON.stringify(gzipSync(read(`dist/${name}`), { level: 9 }).toString("base64"));

/**
 * Turns a console line into a function that takes `df`, and returns the data that the line would download.
 * @type {(name: string) => string}
 */
function readerFrom(name) {
  const line = `${read(`../src/game/config/${name}`)}`;
  const [, start, body] = line.match(/^\((async )?\(\) => \{(.*)const link = /) ?? [];
  if (!body) throw new Error(`${name} no longer has the form that the plugin expects`);
  return `${start ?? ""}(df) => {${body}return file; }`;
}

/** The text of each module that plugin/built-in.d.ts declares. */
const MODULES = {
  "dfmap:program": () => `
    export const workerScript = ${JSON.stringify(`${read("dist/worker.js")}`)};
    export const core = ${packed("dfmap.wasm")};
    export const coreWithoutRelaxedSimd = ${packed("dfmap-without-relaxed-simd.wasm")};`,
  "dfmap:console-lines": () => `
    export const readWorld = ${readerFrom("console_line.txt")};
    export const readEmpire = ${readerFrom("empire_line.txt")};`,
};

/** @type {import("esbuild").Plugin} */
const builtInModules = {
  name: "dfmap",
  setup(bundler) {
    bundler.onResolve({ filter: /^dfmap:/ }, ({ path }) => ({ path, namespace: "dfmap" }));
    bundler.onLoad({ filter: /./, namespace: "dfmap" }, ({ path }) => ({ contents: MODULES[path]() }));
  },
};

// The plugin is not minified, so that a player can read what they install.
export const buildPlugin = () =>
  build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ["plugin/main.js"],
    outfile: "dist/plugin.js",
    bundle: true,
    format: "esm",
    plugins: [builtInModules],
  });
