// What the explorer keeps: worlds, settings and scans. Also two tabs, no network, and no storage.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import {
  commandsHomes,
  drop,
  listedHomes,
  openSite,
  paste,
  pasteWorld,
  ranked,
  reopenedBy,
  save,
  scanAll,
  site,
  smallWorld,
  stopSite,
} from "./site.js";
import { browser, cleanUp, dfmap, fieldsOf, folder, settled, watchedPage } from "./support.js";

after(() => Promise.all([stopSite(), cleanUp()]));

smallWorld("small", "round5");
const worldText = readFileSync(join(folder, "small.json"), "utf8");
const mapFile = dfmap("export", "small.dfmap", "-o", "-");
writeFileSync(join(folder, "small-map.json"), mapFile);
const savedMap = async (page) => `${await save(page, "#save-map", "saved.json")}`;
const changed = (changes) => JSON.stringify({ ...JSON.parse(worldText), ...changes });

/** Answers the dialog that `action` opens, and returns the dialog's text. */
async function answering(page, answer, action) {
  const [message] = await Promise.all([
    page.waitForEvent("dialog").then(async (dialog) => {
      await (answer === false ? dialog.dismiss() : dialog.accept(answer === true ? undefined : answer));
      return dialog.message();
    }),
    action(),
  ]);
  return message;
}

async function leave(page) {
  await page.click("#other-world");
  await page.waitForSelector("#saved-worlds li");
  return page.locator("#saved-worlds li");
}

test("a world has a name, a date and its progress, keeps its settings, and can be renamed and removed", async (t) => {
  const page = await openSite(t);
  await drop(page, "small-map.json", "small.json");
  await page.getByText("Checked small-map.json").waitFor();
  await page.selectOption("#goal", "silver");
  await page.click("#choices-section summary");
  await page.selectOption("#pace", "30");
  await page.fill("#game-url", "my game");
  assert.match(await page.textContent("#game-url-message"), /This address is not used/);
  await page.fill("#game-url", "https://game.example/play/0x1");
  await page.click("#settings-section summary");
  await page.fill("#radius", "90");
  await reopenedBy(page, () => page.press("#radius", "Enter"));

  const rows = await leave(page);
  assert.match(await rows.textContent(), /^smallOpened \w+ \d+, 20\d\d.* · 100(\.0)?% scanned, \d+ planets.*radius 90/);
  await answering(page, "<b>Friday</b>", () => rows.getByRole("button", { name: "Rename" }).click());
  await page.getByRole("link", { name: "<b>Friday</b>" }).waitFor();
  await page.goto(site);
  await page.getByRole("link", { name: "<b>Friday</b>" }).click();
  await ranked(page);
  assert.equal(await page.textContent("#title"), "<b>Friday</b>");
  const flags = "--for silver --pace 30s --world-radius 90 --url https://game.example/play/0x1";
  assert.deepEqual(await listedHomes(page), commandsHomes(`small.dfmap ${flags}`));

  const remove = async () => (await leave(page)).getByRole("button", { name: "Remove" }).click();
  assert.match(await answering(page, true, remove), /Remove "<b>Friday<\/b>".*scan is deleted too: 100/);
  await page.waitForSelector("#saved-section", { state: "hidden" });
  await paste(page, worldText);
  assert.match(await page.textContent("#facts"), /radius 96 · terrain only/);
});

test("one game at two radii is one entry, and a scan that two worlds share is named before it goes", async (t) => {
  const page = await pasteWorld(t, "small.json");
  await scanAll(page);
  await leave(page);
  await paste(page, changed({ WORLD_RADIUS: 95, world_radius: 95 }));
  assert.match(await page.textContent("#facts"), /radius 95 · \d+ planets/);
  assert.equal(await (await leave(page)).count(), 1);

  await paste(page, changed({ TIME_FACTOR_HUNDREDTHS: 700 }));
  await page.click("#settings-section summary");
  const question = await answering(page, false, () => page.click("#forget"));
  assert.match(question, /"A game with \w+ rules \(2\)" and "A game with \w+ rules".*share one scan/);
  const rows = await leave(page);
  assert.match(
    await answering(page, true, () => rows.getByRole("button", { name: "Remove" }).first().click()),
    /Its scan stays/,
  );
  await rows.nth(1).waitFor({ state: "detached" });
  await rows.getByRole("link").click();
  await ranked(page);
  assert.equal(await savedMap(page), mapFile);
});

/** Runs in the page. Leaves the browser as release 0.1.0 would have: no entries, and a world's name of that time. */
async function storeAsFirstRelease() {
  const done = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const store = (await done(indexedDB.open("dfmap"))).transaction("saved", "readwrite").objectStore("saved");
  for (const key of await done(store.getAllKeys())) {
    if (key[0] === "world")
      store.put({ ...(await done(store.get(key))), about: "radius 96" }, ["world", "world-0bfd912b"]);
    if (key[0] !== "scan") await done(store.delete(key));
  }
  localStorage.setItem("dfmap game world-0bfd912b", "https://game.example/play/0x2");
}

test("worlds and scans that release 0.1.0 saved are listed, and open whole", async (t) => {
  const page = await openSite(t, "#world=arena&x=0&y=0&zoom=4");
  await page.click("#scan-here");
  await page.getByText("The view is scanned").waitFor();
  const arenaMap = await savedMap(page);
  await leave(page);
  await paste(page, worldText);
  await scanAll(page);
  await leave(page);
  await page.evaluate(storeAsFirstRelease);

  await page.goto(site);
  await page.locator("#saved-worlds a", { hasText: /^arena.*scanned, \d+ planets?/ }).click();
  await ranked(page);
  assert.equal(await savedMap(page), arenaMap);
  await page.goto(`${site}#world=world-0bfd912b`);
  await page.locator("#facts", { hasText: /radius 96 · \d+ planets/ }).waitFor();
  assert.deepEqual(
    [await savedMap(page), await page.inputValue("#game-url")],
    [mapFile, "https://game.example/play/0x2"],
  );
  await leave(page);
  await paste(page, worldText);
  assert.equal(await (await leave(page)).count(), 2);
});

test("a tab offers the newer world file that another tab was given, and the list of worlds shows no keys", async (t) => {
  const first = await openSite(t);
  await drop(first, "small.json");
  await ranked(first);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await ranked(second);
  assert.ok(await second.isHidden("#use-newer"));
  writeFileSync(join(folder, "newer.json"), changed({ WORLD_RADIUS: 90, world_radius: 90 }));
  await drop(first, "newer.json");
  await second.click("#use-newer");
  await second.locator("#facts", { hasText: "radius 90" }).waitFor();
  assert.ok(await second.isHidden("#use-newer"));
  assert.doesNotMatch(await (await leave(second)).textContent(), /keys/);
});

test("of two tabs, one scans and the other follows, and neither can delete the other's work", async (t) => {
  const first = await openSite(t, "#world=arena&workers=1");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await ranked(second);
  await first.click("#scan");
  await second.locator("#facts", { hasText: /\d planets/ }).waitFor();
  await second.click("#scan");
  await second.getByText("Another tab is scanning this world").waitFor();
  assert.equal(await second.textContent("#rate"), "");
  await second.click("#settings-section summary");
  await second.click("#forget");
  await second.getByText("Another tab has this world open").waitFor();

  await first.click("#scan");
  await first.waitForSelector("#scan-section[aria-busy=false]");
  await second.locator("#facts", { hasText: await first.textContent("#facts") }).waitFor();
  assert.equal(await savedMap(second), await savedMap(first));
  await second.click("#scan");
  await second.locator("#rate", { hasText: /Web Worker/ }).waitFor();
});

test("once the page has loaded, it opens a world, scans and ranks with no network", async (t) => {
  const page = await openSite(t);
  await page.context().setOffline(true);
  await paste(page, worldText);
  await scanAll(page);
  await page.selectOption("#goal", "center");
  await ranked(page);
  assert.deepEqual(await listedHomes(page), commandsHomes("small.dfmap --for center"));
});

function forbidStorage() {
  const refuse = () => {
    throw new DOMException("Access is denied for this document.", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(globalThis, name, { get: refuse });
  IDBFactory.prototype.open = refuse;
  LockManager.prototype.request = LockManager.prototype.query = async () => refuse();
}

test("a browser that forbids storage still scans and ranks, and is told that nothing is saved", async (t) => {
  const page = await openSite(t);
  await page.addInitScript(forbidStorage);
  await page.reload();
  await page.waitForSelector("#no-saving");
  await page.getByRole("link", { name: "arena", exact: true }).click();
  await ranked(page);
  await page.click("#other-world");
  await paste(page, worldText);
  await scanAll(page);
  assert.deepEqual(await listedHomes(page), commandsHomes("small.dfmap"));
  assert.match(await page.textContent("#notices"), /does not let the page save anything/);
  assert.equal(await page.textContent("#scan-problems"), "");
});

test("the page says that it is loading, and says so if the core does not arrive", async () => {
  const page = await browser.newPage();
  const arrival = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.goto(site);
  await page.getByText("Loading…").waitFor();
  await (await arrival).abort();
  await page.getByText("dfmap could not load").waitFor();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await page.waitForSelector("#start");
  await page.close();
});

test("a shared address is hatched until its view is scanned, and a visitor can scan somewhere else", async (t) => {
  const page = await openSite(t, "#world=arena&radius=20000&x=3000&y=-3000&zoom=2&workers=1");
  assert.match(await page.textContent("#legend"), /unscanned/);
  await page.getByRole("button", { name: "Scan here" }).click();
  await page.getByText("The view is scanned").waitFor();
  await settled(page);
  assert.doesNotMatch(await page.textContent("#legend"), /unscanned/);
  assert.ok(await page.isHidden("#unscanned-view"));

  await page.click("#choices-section summary");
  const views = new Set();
  for (const random of [0.25, 0.75]) {
    await page.evaluate((value) => Object.assign(Math, { random: () => value }) && null, random);
    await page.getByRole("button", { name: "Scan somewhere else" }).click();
    await page.waitForFunction(
      (views) => !views.includes(new URLSearchParams(location.hash).get("x")),
      [...views, "3000"],
    );
    const { x, seed } = await fieldsOf(page);
    assert.equal(seed, `${random * 1e6}`);
    views.add(x);
    await page.getByRole("button", { name: "Scan the best area again" }).click();
    await page.waitForFunction((x) => new URLSearchParams(location.hash).get("x") !== x, x);
    views.add((await fieldsOf(page)).x);
  }
  assert.equal(views.size, 3);
});

test("the number of workers stays in the address when a file opens", async (t) => {
  const page = await watchedPage(t, site);
  await page.goto(`${site}#workers=1`);
  await page.waitForSelector("#start");
  await drop(page, "small.json");
  await ranked(page);
  assert.equal((await fieldsOf(page)).workers, "1");
});
