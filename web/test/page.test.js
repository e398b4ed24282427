import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, cleanUp, dfmap, folder, renderMany, settled, testData } from "./support.js";

after(cleanUp);

const TITLE = '</script><img src=x onerror="document.title=1"><!-- data -->';
const { planets } = JSON.parse(readFileSync(join(testData, "dense.json"), "utf8"));
dfmap("scan", join(testData, "dense.toml"), "-o", "dense.dfmap");
dfmap(
  "render",
  "dense.dfmap",
  "-o",
  "dense.html",
  "--title",
  TITLE,
  "--url",
  "https://game.example/play",
  "--top",
  "3",
);

/** Opens a page, and fails the test if that logs an error or asks for anything but its own file. */
async function open(t, file, fragment = "", options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1140, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const page = await context.newPage();
  const url = pathToFileURL(join(folder, file)).href;
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().split("#")[0] !== url && problems.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url + fragment);
  await settled(page);
  return page;
}

/** Does something, and returns the view that the address then has. */
async function viewAfter(page, action) {
  const before = page.url();
  await action();
  await settled(page);
  await page.waitForURL((url) => url.href !== before);
  await page.waitForTimeout(200);
  return Object.fromEntries(
    [...new URLSearchParams(new URL(page.url()).hash.slice(1))].map(([key, value]) => [key, Number(value)]),
  );
}

/** @type {(page: import("playwright-core").Page, text: string) => Promise<void>} */
async function goTo(page, text) {
  await page.fill("#where", text);
  await page.press("#where", "Enter");
  await settled(page);
}

const shownCount = async (page) => Number((await page.textContent("#detail")).split(" ")[0].replace(",", ""));

test("a name with markup stays text", async (t) => {
  const page = await open(t, "dense.html");
  assert.equal(await page.textContent("h1"), TITLE);
  assert.equal(await page.title(), `${TITLE} · dfmap`);
  assert.equal(await page.locator("img").count(), 0);
});

test("the mouse and the keyboard move the view, which the address keeps", async (t) => {
  const page = await open(t, "dense.html", "#x=100&y=50&zoom=2");
  await page.mouse.move(740, 400);
  const dragged = await viewAfter(page, async () => {
    await page.mouse.down();
    await page.mouse.move(640, 440, { steps: 3 });
    await page.mouse.up();
  });
  assert.deepEqual(dragged, { x: 150, y: 70, zoom: 2 });
  await page.mouse.move(641, 441);
  await settled(page);
  const under = await page.textContent("#cursor");
  assert.match(under, /^\(100, 49\) · (nebula|space|deep space|dead space) · perlin \d+/);
  assert.ok((await viewAfter(page, () => page.mouse.wheel(0, -300))).zoom > 3);
  assert.equal(await page.textContent("#cursor"), under, "the point under the cursor stays there");

  const east = await viewAfter(page, () => page.keyboard.press("ArrowRight"));
  assert.ok((await viewAfter(page, () => page.keyboard.press("ArrowRight"))).x > east.x);
  assert.ok((await viewAfter(page, () => page.keyboard.press("-"))).zoom < east.zoom);
});

test("the terrain agrees with the reference, pixel for pixel", async (t) => {
  for (const [world, x, y] of [
    ["dense.dfmap", -200, -130],
    ["punk-r1", 87_300, -200],
    ["ares-v0.1.5", -131_400, 16_300],
    ["round5", -200, 1900],
    ["aztec --set PERLIN_LENGTH_SCALE=128", -200, -130],
    ["round5 --set PERLIN_LENGTH_SCALE=128 --set DEPTH=9 --set LAYER=4", -200, -130],
  ]) {
    const flags = [
      "--set",
      "INIT_PERLIN_MAX=0",
      ...(world.endsWith(".dfmap") ? ["--biome", "ocean", "--space", "dead-space"] : []),
    ];
    flags.push("--rect", `${x},${y},${x + 400},${y + 400}`);
    dfmap("render", ...world.split(" "), "-o", "terrain.png", "--bare", "--size", "400", ...flags);
    dfmap("render", ...world.split(" "), "-o", "terrain.html", ...flags);
    const page = await open(t, "terrain.html", `#x=${x + 200}&y=${y + 200}&zoom=1`);
    const differing = await page.evaluate(
      async (png) => {
        const expected = new OffscreenCanvas(400, 400).getContext("2d");
        expected.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
        const ours = document.getElementById("map").getContext("2d").getImageData(200, 200, 400, 400).data;
        const theirs = expected.getImageData(0, 0, 400, 400).data;
        return theirs.filter((byte, index) => byte !== ours[index]).length;
      },
      [...readFileSync(join(folder, "terrain.png"))],
    );
    assert.equal(differing, 0, world);
  }
});

test("filters choose planets, and a planet shows its facts", async (t) => {
  const page = await open(t, "dense.html");
  await page.click("#filters-section summary");
  for (const [name, value] of [
    ["level", 3],
    ["level", 4],
    ["type", 2],
  ])
    await page.check(`input[name=${name}][value="${value}"]`);
  await settled(page);
  const foundries = JSON.parse(
    dfmap("planets", "dense.dfmap", "--level", "3..4", "--type", "foundry", "--format", "json"),
  );
  assert.equal(await shownCount(page), foundries.length);
  await page.check('input[name=bonus][value="2"]');
  await page.check('input[name=biome][value="0"]');
  await settled(page);
  assert.equal(
    await shownCount(page),
    foundries.filter(({ biome, bonuses }) => biome === "ocean" && bonuses.includes("range")).length,
  );
  await page.click("button[type=reset]");

  const [first, second] = [foundries[0], planets[2000]];
  await page.fill("#where", first.id);
  await viewAfter(page, () => page.press("#where", "Enter"));
  const card = await page.textContent("#card");
  for (const fact of [
    `Level ${first.level} foundry`,
    `(${first.x}, ${first.y})`,
    first.biome,
    `range${first.range.toLocaleString("en-US")}`,
    first.id,
  ]) {
    assert.ok(card.includes(fact), `${card} lacks ${fact}`);
  }
  await page.goto(`${page.url().split("#")[0]}#x=${second.x}&y=${second.y}&zoom=8`);
  await settled(page);
  await page.mouse.click(744, 396);
  await page.mouse.move(100, 700);
  await settled(page);
  assert.equal(await page.textContent("#card code"), second.id);

  await page.fill("#where", "(-30, 40)");
  const { x, y } = await viewAfter(page, () => page.press("#where", "Enter"));
  assert.deepEqual([x, y], [-29.5, 40.5]);
  await page.fill("#where", "nonsense");
  await page.press("#where", "Enter");
  assert.match(await page.textContent("#message"), /X,Y/);
});

test("an id may be shortened, as the planets command prints it", async (t) => {
  const page = await open(t, "dense.html");
  const row = dfmap("planets", "dense.dfmap", "--level", "5").split("\n")[1];
  const [shortened] = row.match(/[0-9a-f]{10}\.\.[0-9a-f]{4}/);
  const [x, y] = row.trim().split(/ +/);
  await goTo(page, shortened);
  assert.ok((await page.textContent("#card")).includes(`(${x}, ${y})`));
  await goTo(page, `f${shortened.slice(1)}`);
  assert.match(await page.textContent("#message"), /No planet/);
});

test("ids and rings follow the world: Aztec's, or a layer's", async (t) => {
  for (const { world, heading, ringsInRanges } of [
    { world: "aztec", heading: /aztec rules/, ringsInRanges: [2.16, 3.24] },
    { world: "round5 --set DEPTH=9 --set LAYER=4", heading: /layer 4 of 9/, ringsInRanges: [0.8625, 1.737] },
  ]) {
    const map = `${world.split(" ")[0]}-ids.dfmap`;
    dfmap("scan", ...world.split(" "), "--set", "PLANET_RARITY=256", "--rect", "-32,-32,32,32", "-o", map);
    dfmap("render", map, "-o", "ids.html", "--top", "0");
    const page = await open(t, "ids.html", "", { reducedMotion: "reduce" });
    assert.match(await page.textContent("#facts"), heading);
    const found = JSON.parse(dfmap("planets", map, "--format", "json"));
    for (const planet of [found[0], found[found.length >> 1], found.at(-1)]) {
      await goTo(page, planet.id);
      assert.equal(await page.textContent("#card code"), planet.id);
      assert.ok((await page.textContent("#cursor")).startsWith(`(${planet.x}, ${planet.y})`));
      assert.ok((await page.textContent("#cursor")).includes(`perlin ${planet.perlin} · ${planet.biome}`));
    }
    for (const { stats, sendRings } of JSON.parse(await page.textContent("#data")).planets.profiles) {
      assert.ok(sendRings.every(({ distance }, ring) => Math.abs(distance - ringsInRanges[ring] * stats[2]) < 1.1));
    }
  }
});

test("however costly the terrain, a frame paints only what its time allows", async (t) => {
  dfmap("render", "aztec", "--set", "PERLIN_LENGTH_SCALE=32", "-o", "costly.html");
  const page = await browser.newPage();
  t.after(() => page.close());
  // Each reading of this clock finds 5 milliseconds gone, and the hashing in a frame is counted by its inputs.
  await page.addInitScript(() => {
    let now = 0;
    performance.now = () => {
      now += 5;
      return now;
    };
    const toBigInt = BigInt;
    window.hashInputs = 0;
    window.BigInt = (value) => {
      window.hashInputs++;
      return toBigInt(value);
    };
  });
  await page.goto(pathToFileURL(join(folder, "costly.html")).href);
  const inputsInOneFrame = await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const before = window.hashInputs;
    await new Promise(requestAnimationFrame);
    return window.hashInputs - before;
  });
  assert.ok(inputsInOneFrame > 0 && inputsInOneFrame < 300, `${inputsInOneFrame}`);
});

test("the filters and the legend offer only what the world has", async (t) => {
  const dense = await open(t, "dense.html");
  assert.match(await dense.textContent("#filters"), /space junk/);
  assert.doesNotMatch(await dense.textContent("#legend"), /placed|revealed|taken/);

  dfmap("scan", "round3", "--rect", "0,0,16,16", "-o", "round3.dfmap");
  dfmap("render", "round3.dfmap", "-o", "round3.html", "--top", "0");
  assert.doesNotMatch(await (await open(t, "round3.html")).textContent("#filters"), /junk/);

  const revealed = 'revealedPlanets=[{"x":5,"y":5,"level":3,"planetType":0,"isOwned":true}]';
  dfmap("scan", "round5", "--set", revealed, "--rect", "0,0,16,16", "-o", "revealed.dfmap");
  dfmap("render", "revealed.dfmap", "-o", "revealed.html", "--top", "0");
  assert.match(await (await open(t, "revealed.html")).textContent("#legend"), /quasarrevealedtaken$/);
});

test("a home's link is copied, and its opening plays", async (t) => {
  const page = await open(t, "dense.html");
  const home = JSON.parse(
    dfmap("spawn", "dense.dfmap", "--top", "3", "--url", "https://game.example/play", "--format", "json"),
  )[1];
  await page.locator(".copy").nth(1).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), home.link);
  assert.ok((await page.locator("#homes li").nth(1).textContent()).includes(home.reasons));

  await viewAfter(page, () => page.locator(".choose").nth(1).click());
  assert.ok(Number(await page.inputValue("#time")) > 0);
  await page.fill("#time", "7200");
  await settled(page);
  const { owned } = JSON.parse(dfmap("opening", "dense.dfmap", `${home.x},${home.y}`, "--format", "json"));
  assert.equal(await page.textContent("#clock"), `2:00 h · ${owned.length} owned`);
});

test("the opening that was asked for plays, even if no home is ranked", async (t) => {
  dfmap("render", "dense.dfmap", "-o", "opening.html", "--home", "-495,21", "--top", "0", "--horizon", "10m");
  const page = await open(t, "opening.html");
  await page.click(".choose");
  await settled(page);
  assert.match(await page.textContent("#clock"), /owned/);
});

test("it fits a phone, and follows a pinch", async (t) => {
  const page = await open(t, "dense.html", "#x=0&y=0&zoom=1", {
    viewport: { width: 360, height: 700 },
    hasTouch: true,
    isMobile: true,
  });
  assert.ok(
    await page.evaluate(() =>
      [...document.querySelectorAll("body *")].every((part) => part.getBoundingClientRect().right <= 360),
    ),
  );
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
  const { zoom } = await viewAfter(page, async () => {
    await touch("touchStart", 150, 210);
    await touch("touchMove", 90, 270);
    await touch("touchEnd");
  });
  assert.ok(Math.abs(zoom - 3) < 0.1, `${zoom}`);
});

test("half a million planets make a small page, which shows the largest", async (t) => {
  renderMany();
  assert.ok(statSync(join(folder, "many.html")).size < 30e6);
  const page = await open(t, "many.html");
  assert.match(await page.textContent("#facts"), / 5\d\d,\d\d\d planets/);
  assert.match(await page.textContent("#detail"), /level \d and up/);
  assert.ok((await shownCount(page)) < 4000);
});
