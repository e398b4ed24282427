// What a player and a host can do in the explorer besides ranking, compared with the command. Also the accessibility
// of each screen.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test, { after } from "node:test";
import {
  commandsHomes,
  copiedBy,
  drop,
  listedHomes,
  openSite,
  ranked,
  save,
  site,
  smallEmpire,
  smallWorld,
  stopSite,
  watchCanvasText,
} from "./site.js";
import { cleanUp, dfmap, dfmapJson, folder, goTo, openPage, PHONE, settled } from "./support.js";

after(() => Promise.all([stopSite(), cleanUp()]));

smallWorld("small", "arena", 160, "RANDOM_ARTIFACTS=false");
writeFileSync(join(folder, "small-map.json"), dfmap("export", "small.dfmap", "-o", "-"));
const { target, attacked } = smallEmpire("small");

async function openScanned(t, options) {
  const page = await openSite(t, "", options);
  await drop(page, "small.json", "small-map.json");
  await page.getByText("Checked small-map.json").waitFor();
  await ranked(page);
  return page;
}

const routePlanned = (page) => page.waitForSelector("#empire[aria-busy=false]", { state: "attached" });

test("the start screen offers the plugin's two lines", async (t) => {
  const page = await openSite(t);
  assert.equal(await copiedBy(page, "#copy-plugin-line"), `export { default } from "${site}plugin.js";`);
  assert.equal(
    await copiedBy(page, "#copy-home-line"),
    `import("${site}plugin.js").then((dfmap) => dfmap.chooseHome())`,
  );
  await drop(page, "empire.json");
  await page.getByText("it looks like an empire file").waitFor();
});

test("an empire file shows the command's threats, and a click shows the command's route", async (t) => {
  const page = await openScanned(t);
  await drop(page, "empire.json");
  const [worst] = dfmapJson("threats small.dfmap --mine empire.json");
  assert.deepEqual([worst.at, worst.falls, worst.seconds], [attacked, true, 500]);
  await page
    .locator("#threats li", { hasText: `(${attacked.join(", ")}), level ${worst.level}falls at 0:08:20` })
    .waitFor();

  await goTo(page, `${target}`);
  await routePlanned(page);
  await settled(page);
  const plan = dfmapJson(`route small.dfmap --mine empire.json --to ${target}`);
  assert.equal(await page.inputValue("#time"), `${plan.seconds}`);
  assert.equal(await page.locator("#steps li").count(), plan.moves.length + plan.upgrades.length);
  assert.match(await page.textContent("#legend"), /energy sent.*capture, and its step.*start.*target/);
  const writtenText = await watchCanvasText(page);
  await save(page, "#save-picture", "route.png");
  assert.match(await writtenText(), /^Takes \(.*\) at \d:\d\d:\d\d\.$/m);
  assert.doesNotMatch(await writtenText(), /The score is/);
  await goTo(page, `${attacked}`);
  await page.locator("#card", { hasText: `Yours, with ${Math.floor(worst.energy)} energy` }).waitFor();
  assert.doesNotMatch(await page.textContent("#card-stats"), /pirates/);

  await page.reload();
  await ranked(page);
  assert.doesNotMatch(await page.textContent("#legend"), /yours/);
});

test("the list has the planets that match, nearest first, and so has its CSV", async (t) => {
  const page = await openScanned(t);
  const [{ artifact }] = dfmapJson("planets small.dfmap --type foundry");
  await goTo(page, "10,20");
  await page.click("#list-section summary");
  await page.click("#filters-section summary");
  for (const [value, flag] of [
    ["foundry", "--type foundry"],
    [artifact.type, `--artifact ${artifact.type}`],
  ]) {
    await page.check(`input[value=${value}]`);
    const distance = ({ x, y }) => Math.hypot(x - 10, y - 20);
    const expected = dfmapJson(`planets small.dfmap ${flag}`).sort(
      (a, b) => distance(a) - distance(b) || a.x - b.x || a.y - b.y,
    );
    await page
      .locator("#list-summary", { hasText: new RegExp(`^${expected.length} planets? match.*\\(10, 20\\)`) })
      .waitFor();
    const [names, ...rows] = `${await save(page, "#save-csv", "planets.csv")}`
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const columns = ["id", "level", "energy_cap", "range", "artifact_type"].map((name) => names.indexOf(name));
    assert.deepEqual(
      rows.map((row) => columns.map((column) => row[column])),
      expected.map(({ id, level, energy_cap, range, artifact }) =>
        [id, level, energy_cap, range, artifact.type].map(String),
      ),
    );
  }
  await page.locator("#planet-list button").first().click();
  await page.locator("#card", { hasText: artifact.type.replace("-", " ") }).waitFor();
});

test("the pace, the horizon and a need give the command's homes, and a bad need says what is wrong", async (t) => {
  const page = await openScanned(t);
  await page.click("#choices-section summary");
  await page.selectOption("#pace", "60");
  await page.selectOption("#horizon", "1800");
  const need = async (text) => {
    await page.fill("#needs", text);
    await page.press("#needs", "Enter");
    await ranked(page);
  };
  await need("2 dragons within 30");
  assert.match(await page.textContent("#needs-message"), /This need is not used: "dragons" is not a type/);
  const unrestricted = await listedHomes(page);
  await need("1 foundry within 30");
  const flags = ["spawn", "small.dfmap", "--pace", "1m", "--horizon", "30m", "--format", "json"];
  const homes = JSON.parse(dfmap(...flags, "--needs", "1 foundry within 30"));
  assert.deepEqual(
    await listedHomes(page),
    homes.map(({ x, y, score, link }) => [`(${x}, ${y})`, score, link]),
  );
  assert.notDeepEqual(await listedHomes(page), unrestricted);
  assert.deepEqual(unrestricted, commandsHomes("small.dfmap --pace 1m --horizon 30m"));
});

test("a team's homes and fair seats are the command's", async (t) => {
  const page = await openScanned(t);
  await page.click("#choices-section summary");
  await page.selectOption("#pace", "60");
  await page.selectOption("#horizon", "1800");
  const flags = "small.dfmap --pace 1m --horizon 30m";
  const linksOf = (json) => [...JSON.stringify(json).matchAll(/"link":"(.*?)"/g)].map(([, link]) => link);
  for (const [party, command, title] of [
    ["team3", `spawn ${flags} --team 3`, "Homes for a team"],
    ["fair2", `fair ${flags} --players 2`, "Fair seats"],
  ]) {
    await page.selectOption("#party", party);
    await ranked(page);
    assert.equal(await page.textContent("#homes-title"), title);
    const links = (await listedHomes(page)).map(([, , link]) => link);
    assert.deepEqual(links, linksOf(dfmapJson(command)).slice(0, Number(party.at(-1))));
  }
  assert.match(await page.textContent("#homes-remarks"), /At worst, seat \d beats seat \d/);
});

test("a host saves a poster, compares terrain keys, and opens the world of one set", async (t) => {
  const page = await openScanned(t);
  await page.click("#host-section summary");
  await page.fill("#poster-title", "Friday night");
  const poster = await save(page, "#poster [type=submit]", "poster.png");
  assert.deepEqual([poster.readUInt32BE(16), poster.readUInt32BE(20)], [1200, 630]);

  await page.click("#compare-keys");
  const first = page.locator("#keys li").first();
  const keys = await first.locator("p").textContent();
  assert.equal(await page.locator("#keys canvas").count(), 6);
  await save(page, "#keys li:first-child button:last-child", "lobby.json");
  const lobby = dfmapJson("info lobby.json");
  assert.deepEqual(
    [`keys ${lobby.PLANETHASH_KEY}, ${lobby.SPACETYPE_KEY}, ${lobby.BIOMEBASE_KEY}`, lobby.rules],
    [keys, "arena"],
  );
  await first.getByRole("button", { name: "Open" }).click();
  await page.locator("#title", { hasText: "lobby" }).waitFor();
  assert.match(await page.textContent("#facts"), /radius 160 · terrain only/);
});

const axeScript = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Fails if axe-core finds a fault, or if the page is wider than its window. */
async function checkAccessible(page) {
  await page.evaluate(axeScript);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`),
    [],
  );
  const overflowing = () =>
    [document.documentElement, ...document.querySelectorAll("aside, dialog[open]")].filter(
      (part) => part.scrollWidth > part.clientWidth,
    ).length;
  assert.equal(await page.evaluate(overflowing), 0);
}

for (const [size, options] of Object.entries({ desktop: {}, "320 pixels": PHONE })) {
  test(`every screen is accessible at ${size}`, async (t) => {
    const page = await openScanned(t, options);
    await drop(page, "empire.json");
    await page.waitForSelector("#threats li");
    await goTo(page, `${target}`);
    await page.waitForSelector("#steps li");
    await page.$$eval("details", (sections) =>
      sections.map((section) => Object.assign(section, { open: true }) && null),
    );
    await page.waitForSelector("#planet-list li");
    await checkAccessible(page);
    await page.click("#compare-keys");
    await page.waitForSelector("#keys li");
    await checkAccessible(page);
    await page.click("#keys-close");
    await page.click("#other-world");
    await page.waitForSelector("#saved-worlds li");
    await checkAccessible(page);

    dfmap("render", "small.dfmap", "-o", "small.html", "--top", "2");
    await checkAccessible(await openPage(t, "small.html", "", options));
  });
}
