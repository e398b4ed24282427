// Measures three things with no GPU: the site's download size, the time from opening a world to a ranked link, and one
// worker's speed compared with the reference hash.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { copiedBy, downloadSize, site, stopSite } from "./site.js";
import { browser, cleanUp, dfmapJson, settled } from "./support.js";

const TURNS = Number(process.argv[2] ?? 3);
/** The report has the rate of the last eight seconds. */
const [WARMING_MILLISECONDS, SCAN_MILLISECONDS] = [3000, 8000];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Returns the CPU seconds that each thread of each page has used. This works only on Linux. */
async function threadSeconds() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const pages = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/task`);
  const threads = pages
    .filter(existsSync)
    .flatMap((tasks) => readdirSync(tasks).map((id) => join(tasks, id, "schedstat")));
  return new Map(
    threads.filter(existsSync).map((file) => [file, Number.parseInt(readFileSync(file, "utf8"), 10) / 1e9]),
  );
}

async function inFreshPage(fragment, work) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(300_000);
  const page = await context.newPage();
  const start = performance.now();
  await page.goto(site + fragment);
  await work(page, () => ((performance.now() - start) / 1000).toFixed(1));
  await context.close();
}

console.log(`The explorer downloads ${(downloadSize() / 1e6).toFixed(2)} MB, compressed`);

for (let turn = 0; turn < TURNS; turn++) {
  await inFreshPage("#world=arena", async (page, seconds) => {
    await settled(page);
    const picture = seconds();
    await page.evaluate(() => {
      window.longestTask = 0;
      const note = (list) => {
        window.longestTask = Math.max(window.longestTask, ...list.getEntries().map((task) => task.duration));
      };
      new PerformanceObserver(note).observe({ type: "longtask" });
    });
    await page.click("#scan");
    await page.waitForSelector(".copy");
    const link = seconds();
    const longest = await page.evaluate(() => window.longestTask);
    console.log(
      `arena: terrain after ${picture} s, a ranked link after ${link} s; longest pause ${longest || "under 50"} ms`,
    );
  });
}

// The view has no home, so no long ranking competes with the worker, which is the busiest thread.
for (const world of ["round5", "aztec"]) {
  const ratios = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const { rate: reference } = dfmapJson(`bench ${world} --kernel portable --time 0.1s`)[0];
    await inFreshPage(`#world=${world}&workers=1&x=0&y=0&zoom=0.5`, async (page) => {
      await page.click("#scan-view");
      await page.waitForTimeout(WARMING_MILLISECONDS);
      const before = await threadSeconds();
      await page.waitForTimeout(SCAN_MILLISECONDS);
      const used = [...(await threadSeconds())].map(([thread, seconds]) => seconds - (before.get(thread) ?? 0));
      const cores = (1000 * Math.max(0, ...used)) / SCAN_MILLISECONDS || 1;
      const report = await copiedBy(page, "#report");
      const rate = Number(report.match(/Rate: ([\d,]+)/)[1].replaceAll(",", ""));
      // On a busy machine the worker has only part of a core.
      ratios.push(rate / cores / reference);
      console.log(
        `${world}: one worker makes ${rate} a second on ${cores.toFixed(2)} cores; the reference ${reference}`,
      );
    });
  }
  console.log(`${world}: the median ratio is ${median(ratios).toFixed(2)}`);
}
await Promise.all([stopSite(), cleanUp()]);
