// What the viewer must do, on the offline page and in the explorer alike.

import assert from "node:assert/strict";
import test from "node:test";
import { dfmapJson, fieldsOf, goTo, LARGE_WINDOW, lookAt, PHONE, settled, shownCount, viewOf } from "./support.js";

const focusOf = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.className);

const overlap = (a, b) =>
  Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x) > 0.5 &&
  Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 0.5;

/**
 * @param {string} name
 * @param {string} map The command's map of the same planets.
 * @param {(t: object, options?: object) => Promise<object>} open Opens a page that lists its best homes.
 * @param {(page: object) => Promise<void>} ready Waits until the homes are listed again after a reload.
 */
export function checkViewer(name, map, open, ready) {
  const planets = dfmapJson(`planets ${map}`);
  const homes = dfmapJson(`spawn ${map} --top 3`);
  const large = planets.filter(({ level }) => level >= 1);

  test(`${name}: the address keeps the view, the selection and the filters, and Back returns`, async (t) => {
    const page = await open(t);
    await page.locator(".choose").nth(1).click();
    await page.waitForSelector("#timeline");
    await page.fill("#time", "3600");
    await goTo(page, large[0].id);
    await page.selectOption("#level", "1");
    await page.click("#filters-section summary");
    await page.check("input[value=planet]");
    const state = async () => [
      await fieldsOf(page),
      ...(await Promise.all(["#card-id", "#clock", "#detail", ".chosen .place"].map((part) => page.textContent(part)))),
      await page.inputValue("#level"),
      await page.isChecked("input[value=planet]"),
    ];
    const before = await state();
    assert.deepEqual([before[1], before[4]], [large[0].id, `(${homes[1].x}, ${homes[1].y})`]);
    await page.reload();
    await ready(page);
    assert.deepEqual(await state(), before);

    const visited = [];
    for (const text of ["10,10", "-20,30", "40,-50"]) {
      await goTo(page, text);
      visited.push(await viewOf(page));
    }
    await page.selectOption("#level", "");
    for (const view of [visited[1], visited[0]]) {
      await page.goBack();
      assert.deepEqual(await viewOf(page), view);
      assert.ok((await page.textContent("#cursor")).startsWith(`(${Math.floor(view.x)}, ${Math.floor(view.y)})`));
    }
    await page.goBack();
    assert.deepEqual(await state(), before);

    await lookAt(page, 0, 0, 0.5);
    await page.goto("about:blank");
    await page.goBack();
    await ready(page);
    assert.equal(await page.inputValue("#level"), "1");
    assert.equal(await shownCount(page), large.filter(({ type }) => type === "planet").length);
  });

  test(`${name}: scores are named, keys act on what has the focus, and a ruler measures`, async (t) => {
    const page = await open(t, { ...LARGE_WINDOW, reducedMotion: "reduce" });
    const [home] = homes;
    assert.equal(await page.textContent(".result"), `${home.score.toLocaleString("en-US")} energy`);
    assert.match(await page.textContent("#homes-remarks"), /energy held after 2h.*lack the game's address/);
    assert.ok((await page.textContent("#homes li")).toLowerCase().includes(home.reasons.toLowerCase()));

    await page.focus("#map");
    await page.keyboard.press("Tab");
    assert.equal(await focusOf(page), "level");
    assert.ok((await page.locator("#level").boundingBox()).y < 50);
    assert.equal(await page.$eval("#level", (select) => getComputedStyle(select).outlineStyle), "solid");
    await page.keyboard.press("ArrowDown");
    assert.equal(await shownCount(page), large.length);
    await page.keyboard.press("ArrowUp");

    const view = await viewOf(page);
    await page.locator(".choose").nth(1).focus();
    await page.keyboard.press("ArrowUp");
    assert.deepEqual(await viewOf(page), view);
    await page.keyboard.press("Enter");
    await page.waitForSelector("#timeline");
    await settled(page);
    const { score, owned } = dfmapJson(`opening ${map} ${home.x},${home.y}`);
    assert.equal(await page.textContent("#clock"), `2:00:00\n${owned.length} owned`);
    assert.ok((await page.textContent("#outcome")).includes(`${Math.round(score).toLocaleString("en-US")} energy`));

    const [a, b] = planets.filter(({ x, y }) => Math.hypot(x, y) < 60).slice(3);
    await page.click("#stop");
    const pointOf = await lookAt(page, 0, 0, 5);
    await page.click("#ruler");
    for (const planet of [a, b]) await page.mouse.click(...pointOf(planet).map((pixel) => pixel + 2));
    assert.equal((await fieldsOf(page)).ruler, `${[a.x, a.y, b.x, b.y]}`);
    assert.equal(await page.textContent("#detail"), `Ruler: ${Math.ceil(Math.hypot(a.x - b.x, a.y - b.y))} units`);
  });

  test(`${name}: on a phone a tap takes the nearest thing, nothing is covered, and copying falls back`, async (t) => {
    const page = await open(t, { ...PHONE, permissions: [], reducedMotion: "reduce" });
    const [home] = homes;
    await page.locator(".choose").first().tap();
    await page.waitForSelector("#timeline");
    // These planets lie all around the first home's badge.
    const near = planets.filter(({ x, y }) => Math.hypot(x - home.x, y - home.y) < 30);
    assert.ok(near.length >= 4);
    for (const planet of near) {
      // The first tap opens the card, which makes the map smaller.
      await page.touchscreen.tap(...(await lookAt(page, home.x, home.y, 2))(planet));
      await settled(page);
      assert.equal(await page.textContent("#card-id"), planet.id);
    }
    assert.ok(await page.isVisible("#card-id"));
    const parts = ["#toolbar", "#map", "#timeline", "main footer", "#card", "aside"];
    const boxes = await Promise.all(parts.map((part) => page.locator(part).boundingBox()));
    for (const [index, box] of boxes.entries()) {
      assert.ok(box.x + box.width <= 320 && box.y + box.height <= 640.5 && box.height > 15, parts[index]);
      assert.ok(!boxes.slice(index + 1).some((other) => overlap(box, other)), parts[index]);
    }
    assert.ok(await page.$$eval("#viewer *", (all) => all.every((part) => part.getBoundingClientRect().right <= 320)));
    assert.ok(boxes.at(-1).height > 140);
    await page.tap("#card-close");
    await page.waitForSelector("#card", { state: "hidden" });

    await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await page.locator(".copy").nth(2).tap();
    const field = page.locator("#homes li").nth(2).locator("textarea");
    assert.equal(await field.inputValue(), homes[2].link);
    const [box, panel] = [await field.boundingBox(), await page.locator("aside").boundingBox()];
    assert.ok(box.y >= panel.y && box.y + box.height <= 640.5);
  });

  test(`${name}: a selection outranks hovering, survives a double click, and marks a place with no planet`, async (t) => {
    const page = await open(t, { ...LARGE_WINDOW, reducedMotion: "reduce" });
    const [chosen, hovered] = large;
    await goTo(page, chosen.id);
    const pointOf = await lookAt(page, 0, 0, 3);
    await page.mouse.move(...pointOf(hovered));
    await settled(page);
    assert.equal(await page.textContent("#card-id"), chosen.id);
    await page.mouse.dblclick(...pointOf({ x: 100, y: -100 }));
    assert.deepEqual([(await viewOf(page)).zoom, await page.textContent("#card-id")], [6, chosen.id]);

    await page.evaluate(() => location.assign(`${location.hash}&ruler=1,2,30,40`));
    await page.mouse.dblclick(...pointOf({ x: 0, y: 0 }));
    assert.equal((await fieldsOf(page)).ruler, "1,2,30,40");

    await page.click("#ruler");
    await goTo(page, "110,120");
    assert.equal(await page.textContent("#card-title"), "(110, 120)");
    assert.match(await page.textContent("#card-facts"), /perlin \d+.*unscanned/);
    await page.selectOption("#level", "9");
    await page.getByText("none in view matches the filters").waitFor();
  });

  test(`${name}: on a phone a tap on the ground leaves a pin, and no text is cut off or stuck`, async (t) => {
    const page = await open(t, { ...PHONE, reducedMotion: "reduce" });
    await page.touchscreen.tap(...(await lookAt(page, -120, -110, 2))({ x: -120, y: -110 }));
    await page.locator("#card-title", { hasText: "(-120, -110)" }).waitFor();
    const isWhole = (part) => part.scrollWidth <= part.clientWidth && part.scrollHeight <= part.clientHeight + 1;
    assert.match(await page.textContent("#cursor"), /unscanned$/);
    assert.ok(await page.$eval("#cursor", isWhole));
    await goTo(page, "nowhere");
    await page.tap("#message-close");
    assert.equal(await page.textContent("#message"), "");
  });
}
