// The committed script of the page that `dfmap render` writes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { buildSync } from "esbuild";
import { offlineBundle } from "../bundle.js";

const { outputFiles, metafile } = buildSync({ ...offlineBundle, write: false, metafile: true });

test("the committed bundle is current", () => {
  const isCurrent = readFileSync(offlineBundle.outfile, "utf8") === outputFiles[0].text;
  assert.ok(isCurrent, "run `npm run bundle`, and commit the result");
});

test("the bundle holds no library, since a library's licence notice would have to go with it", () => {
  const libraries = Object.keys(metafile.inputs).filter((path) => path.includes("node_modules"));
  assert.deepEqual(libraries, []);
});
