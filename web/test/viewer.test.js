// The viewer: on the offline page, in the explorer, and inside another program's page.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { checkEmbedding } from "./embedding.js";
import { drop, pasteWorld, ranked, smallWorld, stopSite } from "./site.js";
import { cleanUp, dfmap, folder, openPage, settled } from "./support.js";
import { checkViewer } from "./viewer-checks.js";

after(() => Promise.all([stopSite(), cleanUp()]));

smallWorld("small", "round5");
dfmap("render", "small.dfmap", "-o", "small.html");
writeFileSync(join(folder, "small-map.json"), dfmap("export", "small.dfmap", "-o", "-"));

checkViewer("the page", "small.dfmap", (t, options) => openPage(t, "small.html", "", options), settled);
checkEmbedding("small.html");

async function openExplorer(t, options) {
  const page = await pasteWorld(t, "small.json", options);
  await drop(page, "small-map.json");
  await page.waitForSelector(".choose");
  await ranked(page);
  return page;
}
checkViewer("the explorer", "small.dfmap", openExplorer, ranked);
