// The viewer inside another program's page.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { buildSync } from "esbuild";
import { fileUrl, folder, watchedPage } from "./support.js";

const EXPORTS = `
  export { pageAddress } from "./address.js";
  export { embedViewer } from "./embed.js";
  export { Viewer } from "./viewer.js";`;

/** A page whose ids and styles clash with the viewer's. */
const OTHER_PAGE = `<!doctype html><meta charset="utf-8"><title>The game</title><link rel="icon" href="data:,">
  <style>button, canvas { display: none }</style>
  <p id="map">The game's own map</p>
  <div id="wide" style="width: 1000px; height: 500px"></div>
  <div id="narrow" style="width: 320px; height: 600px"></div>`;

/** Opens the other page, with the viewer's exports as `dfmap`, and the data of the page `rendered` as `data`. */
async function openOtherPage(t, rendered) {
  const stdin = { contents: EXPORTS, resolveDir: join(import.meta.dirname, "../viewer") };
  const [script] = buildSync({ stdin, bundle: true, globalName: "dfmap", write: false }).outputFiles;
  const [, data] = readFileSync(join(folder, rendered), "utf8").match(/<script id="data".*?>(.*?)<\/script>/);
  writeFileSync(join(folder, "other.html"), `${OTHER_PAGE}<script>${script.text}; window.data = ${data}</script>`);
  const page = await watchedPage(t, fileUrl("other.html"));
  await page.goto(`${fileUrl("other.html")}#level=3`);
  return page;
}

/** Returns the types of the listeners on the object that `expression` gives in the page. */
async function listenersOn(page, expression) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send("Runtime.evaluate", { expression });
  const { listeners } = await session.send("DOMDebugger.getEventListeners", { objectId: result.objectId, depth: -1 });
  return listeners.map(({ type }) => type);
}

/** @param {string} rendered A page that `dfmap render` wrote, which has planets and homes. */
export function checkEmbedding(rendered) {
  test("two embedded viewers fit their elements, and leave each other and the page alone", async (t) => {
    const page = await openOtherPage(t, rendered);
    const pageState = () =>
      page.evaluate(() => {
        const { color, fontFamily } = getComputedStyle(document.getElementById("map"));
        return [location.href, history.length, document.title, color, fontFamily];
      });
    const before = await pageState();
    await page.evaluate(() => {
      window.viewers = ["wide", "narrow"].map((id) => {
        const viewer = dfmap.embedViewer(document.getElementById(id), data.world, () => [1000, 0]);
        viewer.addPlanets(data.planets);
        viewer.setHomes(data.homes);
        return viewer;
      });
    });
    const box = (part) => page.locator(part).boundingBox();
    for (const id of ["#wide", "#narrow"]) assert.deepEqual(await box(`${id} #viewer`), await box(id));
    // The panel is beside the wide map, and under the narrow map.
    assert.deepEqual([(await box("#wide #map")).width, (await box("#narrow #map")).width], [1000 - 372, 320]);
    assert.equal(await page.inputValue("#wide #level"), "");

    await page.locator("#wide .choose").first().click();
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.locator("#wide li:nth-child(2) .choose:focus").count(), 1);
    await page.press("#narrow #map", "Escape");
    assert.deepEqual(
      [await page.isVisible("#wide #timeline"), await page.isVisible("#narrow #timeline")],
      [true, false],
    );
    await page.press("#wide #map", "Escape");
    assert.equal(await page.isVisible("#wide #timeline"), false);
    assert.deepEqual(await pageState(), before);

    await page.evaluate(() => viewers[0].destroy());
    assert.equal(await page.innerHTML("#wide"), "");
    assert.ok(await page.isVisible("#narrow #map"));
  });

  test("a destroyed viewer has no listeners, draws nothing, and leaves the address alone", async (t) => {
    const page = await openOtherPage(t, rendered);
    const targets = ["window", "document"];
    const listeners = () => Promise.all(targets.map((target) => listenersOn(page, target)));
    const before = await listeners();
    await page.evaluate(() => {
      window.viewer = new dfmap.Viewer(document.getElementById("wide"), data.world, () => [1000, 0], dfmap.pageAddress);
    });
    const [onWindow, onDocument] = await listeners();
    assert.ok(onWindow.includes("popstate") && onDocument.includes("keydown") && onDocument.includes("wheel"));

    const afterwards = await page.evaluate(async () => {
      // An opening is playing, and a change to the address is waiting to be written.
      viewer.setHomes(data.homes);
      viewer.showHome(data.homes.homes[0].at, null);
      viewer.changed();
      viewer.destroy();
      let frames = 0;
      viewer.drawFrame = () => frames++;
      // The viewer's timer is shorter than this one, so it fires first.
      await new Promise((done) => setTimeout(done, 150));
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      return { frames, address: location.hash, markup: document.getElementById("wide").innerHTML };
    });
    assert.deepEqual(afterwards, { frames: 0, address: "#level=3", markup: "" });
    assert.deepEqual(await listeners(), before);
    assert.deepEqual(await listenersOn(page, "viewer.root"), []);
  });
}
