// How quickly a page of half a million planets opens, and how smoothly it pans and zooms.

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browser, cleanUp, folder, renderMany, settled } from "./support.js";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs in the page. Presses one key a frame, and returns each frame's milliseconds. */
async function frameTimes(keys) {
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  for (const key of keys) {
    document.querySelector("#map").dispatchEvent(new KeyboardEvent("keydown", { key }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

renderMany();
const file = join(folder, "many.html");
const [opening, frames] = [[], []];
for (let turn = 0; turn < 5; turn++) {
  const [page, start] = [await browser.newPage(), performance.now()];
  await page.goto(pathToFileURL(file).href);
  await settled(page);
  opening.push((performance.now() - start) / 1000);
  frames.push(...(await page.evaluate(frameTimes, Array(10).fill(["+", "ArrowLeft", "ArrowRight"]).flat())));
  await page.close();
}
console.log(`${(statSync(file).size / 1e6).toFixed(1)} MB, opened in ${median(opening).toFixed(2)} s`);
console.log(`A frame takes ${median(frames).toFixed(0)} ms, and at worst ${Math.max(...frames).toFixed(0)} ms`);
await cleanUp();
