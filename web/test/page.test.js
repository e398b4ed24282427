// The page that `dfmap render` writes. The behaviour that it shares with the explorer is tested in viewer.test.js.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import {
  browser,
  cleanUp,
  dfmap,
  dfmapJson,
  fileUrl,
  folder,
  goTo,
  LARGE_WINDOW,
  lookAt,
  openPage,
  PHONE,
  renderMany,
  settled,
  shownCount,
  testData,
  viewOf,
} from "./support.js";

after(cleanUp);

const TITLE = '</script><img src=x onerror="document.title=1"><!-- data -->';
dfmap("scan", join(testData, "dense.toml"), "-o", "dense.dfmap");
dfmap("render", "dense.dfmap", "-o", "dense.html", "--title", TITLE, "--top", "0");

let pages = 0;
/** Renders with these arguments, and opens the result. */
function rendered(t, words, fragment = "", options = {}) {
  dfmap("render", ...words.split(" "), "-o", `${++pages}.html`);
  return openPage(t, `${pages}.html`, fragment, options);
}

/** How many bytes of the 400 by 400 pixels in the middle of the map differ from those of a PNG. */
const differencesFrom = (page, png) =>
  page.evaluate(
    async (png) => {
      const expected = new OffscreenCanvas(400, 400).getContext("2d");
      expected.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
      const map = document.getElementById("map");
      const ours = map.getContext("2d").getImageData((map.width >> 1) - 200, (map.height >> 1) - 200, 400, 400).data;
      return expected.getImageData(0, 0, 400, 400).data.filter((byte, index) => byte !== ours[index]).length;
    },
    [...readFileSync(join(folder, png))],
  );

test("a name with markup stays text", async (t) => {
  const page = await openPage(t, "dense.html");
  assert.equal(await page.textContent("h1"), TITLE);
  assert.equal(await page.title(), `${TITLE} · dfmap`);
  assert.equal(await page.locator("img").count(), 0);
});

test("the mouse and the keyboard move the view, which the address keeps", async (t) => {
  const page = await openPage(t, "dense.html", "#x=100&y=50&zoom=2", LARGE_WINDOW);
  await page.mouse.move(740, 400);
  await page.mouse.down();
  await page.mouse.move(640, 440, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual(await viewOf(page), { x: 150, y: 70, zoom: 2 });
  await page.mouse.move(641, 441);
  await settled(page);
  const under = await page.textContent("#cursor");
  assert.match(under, /^\(84, 5\d\) · (nebula|space|deep space|dead space) · perlin \d+/);
  await page.mouse.wheel(0, -300);
  await page.waitForURL(/zoom=3/);
  assert.equal(await page.textContent("#cursor"), under, "the point under the cursor stays there");

  const before = await viewOf(page);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("-");
  const { x, zoom } = await viewOf(page);
  assert.ok(x > before.x && zoom < before.zoom);
});

test("a pinch zooms", async (t) => {
  const page = await openPage(t, "dense.html", "#x=0&y=0&zoom=1", PHONE);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
  await touch("touchStart", 150, 210);
  await touch("touchMove", 90, 270);
  await touch("touchEnd");
  const { zoom } = await viewOf(page);
  assert.ok(Math.abs(zoom - 3) < 0.1, `${zoom}`);
});

test("the terrain agrees with the PNG, pixel for pixel", async (t) => {
  for (const [world, x, y] of [
    ["dense.dfmap --biome ocean --space dead-space", -200, -130],
    ["punk-r1", 87_300, -200],
    ["ares-v0.1.5", -131_400, 16_300],
    ["round5 --layer biome --set PERLIN_LENGTH_SCALE=256 --set PERLIN_MIRROR_Y=true", -200, 1900],
    ["aztec --set PERLIN_LENGTH_SCALE=128 --world-radius 1000", -200, -130],
    ["round5 --set PERLIN_LENGTH_SCALE=128 --set DEPTH=9 --set LAYER=4", -200, -130],
  ]) {
    const flags = `${world} --set INIT_PERLIN_MAX=0 --rect ${x},${y},${x + 400},${y + 400}`;
    dfmap("render", ...flags.split(" "), "-o", "terrain.png", "--bare", "--size", "400");
    // The window is tall enough to keep the scale bar out of the pixels that are compared.
    const viewport = { width: 920, height: 600 };
    const page = await rendered(t, flags, `#x=${x + 200}&y=${y + 200}&zoom=1`, { viewport });
    const { height } = await page.$eval("#map", (map) => ({ height: map.height }));
    await lookAt(page, x + 200, y + 200 - (height % 2) / 2, 1);
    assert.equal(await differencesFrom(page, "terrain.png"), 0, world);
  }
});

test("filters choose planets, and the legend lists only what is in view", async (t) => {
  const page = await openPage(t, "dense.html", "", LARGE_WINDOW);
  assert.match(await page.textContent("#legend"), /dead space.*quasar.*corrupted/);
  await page.selectOption("#level", "3");
  await page.click("#filters-section summary");
  await page.check("input[value=foundry]");
  const foundries = dfmapJson("planets dense.dfmap --level 3.. --type foundry");
  assert.equal(await shownCount(page), foundries.length);
  await page.check("input[value=range]");
  await page.check("input[value=ice]");
  const matches = ({ biome, bonuses }) => biome === "ice" && bonuses.includes("range");
  assert.equal(await shownCount(page), foundries.filter(matches).length);
  assert.doesNotMatch(await page.textContent("#legend"), /quasar|corrupted|unscanned|left out|placed|revealed|taken/);
  await page.click("#show-all");
  assert.ok((await shownCount(page)) > foundries.length);

  await lookAt(page, foundries[0].x, foundries[0].y, 24);
  assert.ok((await page.locator("#legend li").count()) < 12);
});

test("the filters and the legend offer only what the world has", async (t) => {
  assert.match(await (await openPage(t, "dense.html")).textContent("#filters"), /space junk/);
  dfmap("scan", "round3", "--rect", "0,0,16,16", "-o", "round3.dfmap");
  assert.doesNotMatch(await (await rendered(t, "round3.dfmap --top 0")).textContent("#filters"), /junk/);

  const revealed = 'revealedPlanets=[{"x":5,"y":5,"level":3,"planetType":0,"isOwned":true}]';
  dfmap("scan", "round5", "--set", revealed, "--rect", "0,0,16,16", "-o", "revealed.dfmap");
  assert.match(await (await rendered(t, "revealed.dfmap --top 0")).textContent("#legend"), /unscanned.*revealedtaken$/);
});

test("a planet is found by its id, whole or shortened, and shows its facts and label", async (t) => {
  const page = await openPage(t, "dense.html", "", { reducedMotion: "reduce" });
  const [planet] = dfmapJson("planets dense.dfmap --level 5");
  await goTo(page, planet.id);
  const card = await page.textContent("#card");
  for (const fact of [
    "Level 5",
    `(${planet.x}, ${planet.y})`,
    planet.biome,
    `range${planet.range.toLocaleString("en-US")}`,
    planet.id,
  ])
    assert.ok(card.includes(fact), `${card} lacks ${fact}`);

  await page.evaluate(() => {
    window.labels = new Set();
    CanvasRenderingContext2D.prototype.fillText = (text) => window.labels.add(text);
  });
  await lookAt(page, planet.x, planet.y, 4);
  const levels = (await page.evaluate(() => [...window.labels])).filter((text) => text.startsWith("L"));
  assert.ok(levels.includes("L5") && levels.every((text) => text >= "L5"), `${levels}`);

  const row = dfmap("planets", "dense.dfmap", "--level", "4").split("\n")[1];
  const [shortened] = row.match(/[0-9a-f]{10}\.\.[0-9a-f]{4}/);
  const [x, y] = row.trim().split(/ +/);
  await goTo(page, shortened);
  assert.ok((await page.textContent("#card")).includes(`(${x}, ${y})`));
  await goTo(page, `f${shortened.slice(1)}`);
  assert.match(await page.textContent("#message"), /No planet/);
  await goTo(page, "nonsense");
  assert.match(await page.textContent("#message"), /X,Y/);
});

test("ids and rings follow the world: Aztec's, or a layer's", async (t) => {
  for (const { world, heading, ringsInRanges } of [
    { world: "aztec", heading: /aztec rules/, ringsInRanges: [2.16, 3.24] },
    { world: "round5 --set DEPTH=9 --set LAYER=4", heading: /layer 4 of 9/, ringsInRanges: [0.8625, 1.737] },
  ]) {
    const map = `${world.split(" ")[0]}-ids.dfmap`;
    dfmap("scan", ...world.split(" "), "--set", "PLANET_RARITY=256", "--rect", "-32,-32,32,32", "-o", map);
    const page = await rendered(t, `${map} --top 0`, "", { reducedMotion: "reduce" });
    assert.match(await page.textContent("#facts"), heading);
    const found = dfmapJson(`planets ${map}`);
    for (const planet of [found[0], found[found.length >> 1], found.at(-1)]) {
      await goTo(page, planet.id);
      assert.equal(await page.textContent("#card-id"), planet.id);
      assert.ok((await page.textContent("#cursor")).startsWith(`(${planet.x}, ${planet.y})`));
      assert.ok((await page.textContent("#cursor")).includes(`perlin ${planet.perlin} · ${planet.biome}`));
    }
    for (const { stats, sendRings } of JSON.parse(await page.textContent("#data")).planets.profiles) {
      assert.ok(sendRings.every(({ distance }, ring) => Math.abs(distance - ringsInRanges[ring] * stats[2]) < 1.1));
    }
  }
});

test("what a region or a filter left out is marked, and the header says why", async (t) => {
  for (const [flags, notice] of [
    ["--rect -100,-100,100,100", /rectangle from \(-100, -100\) to \(100, 100\).*left out/],
    ["--radius 100", /rectangle from \(-100, -100\).*left out/],
    ["--near 0,0 --within 100", /within 100 of \(0, 0\).*left out/],
  ]) {
    const page = await rendered(t, `dense.dfmap --top 0 ${flags}`, "#x=300&y=0&zoom=1");
    assert.match(await page.textContent("#notices"), notice);
    assert.match(await page.textContent("#cursor"), /left out$/);
    assert.match(await page.textContent("#legend"), /left out/);
    await lookAt(page, 0, 0, 24);
    assert.doesNotMatch((await page.textContent("#cursor")) + (await page.textContent("#legend")), /left out/);
  }
  const page = await rendered(t, "dense.dfmap --top 0 --level 3.. --type foundry,quasar");
  assert.match(await page.textContent("#notices"), /level 3 to 9; type foundry or quasar\. All other planets are left/);
  assert.match(await page.textContent("#detail"), /others left out/);
  assert.equal(await (await openPage(t, "dense.html")).textContent("#notices"), "");
});

test("terrain that is too fine for a page is left out, and a frame paints only what its time allows", async (t) => {
  const page = await rendered(t, "round5 --set PERLIN_LENGTH_SCALE=4", "#x=5000&y=0&zoom=8");
  assert.match(await page.textContent("#notices"), /cannot hold so much of this terrain/);
  assert.match(await page.textContent("#cursor"), /terrain left out/);

  const slow = await browser.newPage();
  t.after(() => slow.close());
  // This clock advances by 5 milliseconds each time that it is read.
  await slow.addInitScript(() => {
    let now = 0;
    performance.now = () => {
      now += 5;
      return now;
    };
    window.paintings = 0;
    CanvasRenderingContext2D.prototype.putImageData = () => window.paintings++;
  });
  await slow.goto(fileUrl("dense.html"));
  const paintedInOneFrame = await slow.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const before = window.paintings;
    await new Promise(requestAnimationFrame);
    return window.paintings - before;
  });
  assert.equal(paintedInOneFrame, 1);
});

test("the home that was asked for is shown with its opening, even if it is not ranked", async (t) => {
  const unranked = dfmapJson("planets dense.dfmap --level 0 --type planet --near 0,0 --within 100")[0];
  for (const [at, flags, reason] of [
    ["-495,21", " --top 0", /Not ranked/],
    [`${unranked.x},${unranked.y}`, "", /No one can join here/],
  ]) {
    const page = await rendered(t, `dense.dfmap --home ${at} --horizon 10m${flags}`);
    assert.equal(await page.textContent(".chosen .place"), `(${at.replace(",", ", ")})`);
    assert.match(await page.textContent(".chosen"), reason);
    assert.ok(await page.isVisible("#timeline"));
    assert.match(await page.textContent("#outcome"), /scores [\d,]+ energy after 10m/);
  }
});

test("a poor home has its true rank, and an opening that has played to its end stays there after a reload", async (t) => {
  const play = "--horizon 10m --for energy";
  const homes = dfmapJson(`spawn dense.dfmap --all ${play}`).filter(({ score }) => score !== null);
  const { x, y } = homes.at(-2);
  const page = await rendered(t, `dense.dfmap --home ${x},${y} ${play}`);
  assert.deepEqual(
    [await page.textContent("#homes-title"), await page.textContent(".number")],
    ["Home", `${homes.length - 1}`],
  );

  await page.fill("#time", "590");
  await page.click("#play");
  await page.waitForFunction(() => location.hash.includes("time=600"));
  await page.reload();
  await settled(page);
  assert.deepEqual([await page.inputValue("#time"), await page.textContent("#play")], ["600", "Play"]);
});

test("a race has no spawn band, and each row has the game's number for its spawn", async (t) => {
  dfmap("scan", join(testData, "cases/race-menu-order.json"), "-o", "race.dfmap");
  const flags = "race.dfmap --strategy naive";
  const page = await rendered(t, flags);
  assert.doesNotMatch(await page.textContent("#legend"), /spawn band/);
  const rows = await page.$$eval(".choose", (rows) =>
    rows.map((row) => row.textContent.match(/^(\d+)(\(.*\))Spawn (\d+)/).slice(1)),
  );
  const expected = dfmapJson(`spawn ${flags}`).map(({ x, y, spawn_number: spawn }) => [
    `${spawn}`,
    `(${x}, ${y})`,
    `${spawn}`,
  ]);
  assert.deepEqual(rows, expected);
});

test("a route's page shows the whole target on a phone, its footnote, and the seconds", async (t) => {
  dfmap("scan", "arena", "--set", "PLANET_RARITY=2048", "--rect", "-64,-256,64,256", "-o", "part.dfmap");
  const planets = dfmapJson("planets part.dfmap --level 0").toSorted((a, b) => a.y - b.y);
  const from = dfmapJson("planets part.dfmap").toSorted((a, b) => b.level - a.level)[0];
  const target = from.y > 0 ? planets[0] : planets.at(-1);
  dfmap("route", "part.dfmap", "--from", `${from.x},${from.y}`, "--to", `${target.x},${target.y}`, "-o", "route.html");
  const page = await openPage(t, "route.html", "", { ...PHONE, reducedMotion: "reduce" });
  const [, time] = (await page.textContent(".chosen .result")).match(/at (\d+:\d\d:\d\d)\*$/);
  assert.match(await page.textContent("#homes-footnotes"), /^\* Planets that are not yet scanned/);
  assert.equal((await page.textContent("#clock")).split("\n")[0], time);

  // Any change makes the page write its current view into the address.
  await page.tap("#ruler");
  const { y, zoom } = await viewOf(page);
  const { height } = await page.locator("#map").boundingBox();
  assert.ok(Math.abs(target.y + 0.5 - y) * zoom < height / 2 - 43);
});

test("a page says why it has no planets, no homes or no links", async (t) => {
  assert.match(await (await rendered(t, "round5")).textContent("#notices"), /only terrain.*dfmap explore/);

  dfmap("scan", "round5", "--rect", "0,0,16,16", "-o", "speck.dfmap");
  const remarks = await (await rendered(t, "speck.dfmap")).textContent("#homes-remarks");
  assert.match(remarks, /No home is in the area scanned so far\..*dfmap explore/);

  const spawn = 'INIT_PLANETS=[{"x":50,"y":50,"level":3,"planetType":0,"isSpawnPlanet":true}]';
  const keys = ["MANUAL_SPAWN=true", "INIT_PERLIN_MIN=0", "INIT_PERLIN_MAX=32", spawn].flatMap((key) => ["--set", key]);
  dfmap("scan", "arena", ...keys, "--world-radius", "200", "-o", "manual.dfmap");
  const [advice] = dfmap("spawn", "manual.dfmap").match(/This world has MANUAL_SPAWN.*/);
  const manual = await rendered(t, "manual.dfmap");
  assert.ok((await manual.textContent("#homes-remarks")).includes(advice));
  assert.equal(await manual.locator(".copy").count(), 0);

  const linked = await rendered(t, "dense.dfmap --top 1 --horizon 1m --url https://game.example/play/0x1");
  assert.match(await linked.getAttribute(".copy", "title"), /^https:\/\/game\.example\/play\/0x1\?searchCenter=/);
  assert.doesNotMatch(await linked.textContent("#homes-remarks"), /lack the game's address/);
});

test("half a million planets make a small page, which shows the largest", async (t) => {
  renderMany();
  assert.ok(statSync(join(folder, "many.html")).size < 30e6);
  const page = await openPage(t, "many.html");
  assert.match(await page.textContent("#facts"), / 5\d\d,\d\d\d planets/);
  assert.match(await page.textContent("#detail"), /level \d and up/);
  assert.ok((await shownCount(page)) < 4000);
});
