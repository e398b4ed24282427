// The plugin, in a stand-in for the game's client, over the game's real contracts.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { startChain } from "../../tests/contracts/lib/chain.js";
import { deployArena, deployRound5 } from "../../tests/contracts/lib/deploy.js";
import { Player } from "../../tests/contracts/lib/player.js";
import { seedLine } from "../../tests/contracts/lib/seed.js";
import {
  RACE_SPAWN,
  RACE_TARGET,
  raceSettings,
  round5Settings,
  SMALL_WORLD,
} from "../../tests/contracts/lib/settings.js";
import { drawnPixels, runHomeLine, runPlugin } from "./plugin/client.js";
import { hexId, LiveGame } from "./plugin/live-game.js";
import { cleanUp, dfmap, dfmapJson, folder } from "./support.js";

console.log(seedLine);
const { chain, stop } = await startChain();
after(() => Promise.all([stop(), cleanUp()]));

const [TARGET_COLOUR, DANGER_COLOUR, HIGHLIGHT_COLOUR] = [0xff3df2, 0xff4438, 0x5ce1ff];
const transactionsOf = (page) => page.evaluate(() => client.transactions);

async function openRace(t, settings = raceSettings(), placed = [RACE_SPAWN, RACE_TARGET]) {
  return LiveGame.open(t, await deployArena(chain, settings), settings, placed);
}

async function joinedRace(t, settings) {
  const live = await openRace(t, settings);
  await live.join(RACE_SPAWN);
  await runPlugin(live.page);
  return live;
}

async function mineEverything(page) {
  await page.getByRole("button", { name: "Mine", exact: true }).click();
  await page.getByText("The whole world is mined").waitFor();
}

/** Brings the panel up to date, as any click does, and waits until no search is running. */
async function planned(page) {
  await page.dispatchEvent("#plan-title", "click");
  await page.waitForFunction(
    () => !/…/.test([...document.querySelectorAll("#plan-title, #plan-note")].map((part) => part.textContent)),
  );
}

/** Lets the game run until the Send button is enabled. */
async function waitForStep(live) {
  for (const giveUp = live.now + 3 * 3600; ; await live.wait(3)) {
    await planned(live.page);
    assert.ok(live.now < giveUp && (await live.page.isVisible("#send")), await live.page.textContent("#plan"));
    if (await live.page.isEnabled("#send")) return;
  }
}

async function clickSend(page) {
  await page.dblclick("#send");
  await page.waitForFunction(() => !/Sending/.test(document.getElementById("send").textContent));
}

test("a player sees the time to victory, joins, mines, and wins the race by clicking", async (t) => {
  const live = await openRace(t);
  const { page, game } = live;
  await page.evaluate(() => {
    const own = { chunkFootprint: { bottomLeft: { x: 0, y: 992 }, sideLength: 16 }, planetLocations: [] };
    client.chunks.push(own);
  });
  await runHomeLine(page);
  await page.locator("#homes li", { hasText: /\(-600, -100\) Spawn 1 wins at 0:\d\d:\d\d[^*]/ }).waitFor();
  await live.join(RACE_SPAWN);
  await page.waitForSelector("#dfmap-choose-home", { state: "detached" });

  await runPlugin(page);
  await mineEverything(page);
  // No cell was added twice, and the chunks are whole: the command finds nothing wrong or missing in them.
  const chunks = (await page.evaluate(() => client.chunks)).slice(1);
  const cellsOf = ({ chunkFootprint: { bottomLeft, sideLength } }) =>
    Array.from({ length: (sideLength / 16) ** 2 }, (_, index) => {
      const [column, row] = [index % (sideLength / 16), Math.floor(index / (sideLength / 16))];
      return `${bottomLeft.x + 16 * column},${bottomLeft.y + 16 * row}`;
    });
  const cells = chunks.flatMap(cellsOf);
  assert.equal(new Set([...cells, "0,992"]).size, cells.length + 1);
  assert.ok(cells.length * 256 > Math.PI * 1e6, `${cells.length}`);
  writeFileSync(join(folder, "mined.json"), JSON.stringify(chunks));
  dfmap(
    ...`import mined.dfmap mined.json --world ${game.address} --rpc ${chain.url} --set DISABLE_ZK_CHECKS=false`.split(
      " ",
    ),
  );
  assert.deepEqual(dfmapJson("verify mined.dfmap --rescan").problems, []);

  await page.getByRole("button", { name: "Plan", exact: true }).click();
  await planned(page);
  assert.match(await page.textContent("#plan-title"), /^Victory in \d+:\d\d$/);
  assert.ok((await drawnPixels(page, TARGET_COLOUR)) > 20);
  const start = live.now;
  let clicks = 0;
  while (!(await game.lobby.getGameover())) {
    await waitForStep(live);
    assert.equal((await transactionsOf(page)).length, clicks);
    const isClaim = (await page.textContent("#send")) === "Claim victory";
    await (isClaim ? page.click("#send").then(() => page.getByText("You won").waitFor()) : page.click("#send"));
    await page.waitForFunction(() => !/Sending/.test(document.getElementById("send").textContent));
    assert.doesNotMatch(await page.textContent("#plan-notices"), /failed/);
    clicks++;
  }
  t.diagnostic(`won after ${live.now - start} s, with ${clicks} clicks`);
  assert.deepEqual(await game.lobby.getWinners(), [live.player.account]);
  assert.equal((await transactionsOf(page)).length, clicks);

  await page.evaluate(() => client.plugin.destroy());
  const left = await page.evaluate(() => [
    client.workers.size,
    client.forbiddenCalls,
    document.getElementById("pane").innerHTML,
  ]);
  assert.deepEqual([left, await drawnPixels(page)], [[0, [], ""], 0]);
  assert.deepEqual(
    page.requests.slice(1).filter((url) => !url.endsWith("/plugin.js")),
    [],
  );
});

test("a lost move, a move by hand and a long delay each lead to a plan that fits again", async (t) => {
  const live = await joinedRace(t);
  const { page } = live;
  await page.evaluate(
    (id) => Object.assign(client, { selected: id }) && null,
    hexId(live.game.universe.id(RACE_TARGET)),
  );
  await page.getByRole("button", { name: "Plan to take (600, 100)" }).click();
  await waitForStep(live);
  assert.ok(await page.isVisible("#plan-unmined"));

  live.losesNextTransaction = true;
  await page.click("#send");
  await page.getByText("A step failed, so this plan is new").waitFor();
  assert.match(await page.textContent("#plan-notices"), /the transaction was dropped/);

  // Some of this energy arrives, but far less than any step of a plan would deliver.
  const sent = 1000 * Math.floor((await page.evaluate(() => df.getMyPlanets()[0].energyCap)) / 5);
  await live.player.move({ from: RACE_SPAWN, to: RACE_TARGET, sent, silver: 0, abandons: false }, live.now);
  await live.wait(1);
  await page.getByText("You made a move by hand, so this plan is new").waitFor();

  await page.click("#plan-mine");
  await page.getByText("More of the map is mined, so this plan is new").waitFor();
  await waitForStep(live);
  await live.wait(3000);
  await planned(page);
  assert.match(await page.textContent("#plan-note"), /You were behind the plan|A step was overdue/);

  // A double click sends one step.
  await waitForStep(live);
  const before = (await transactionsOf(page)).length;
  await clickSend(page);
  assert.equal((await transactionsOf(page)).length, before + 1);
});

test("a late plan is replaced by a new plan that is about as quick, whose steps count down again", async (t) => {
  // With these keys, the new plan is one second slower than the first plan.
  const live = await joinedRace(
    t,
    raceSettings({ PLANETHASH_KEY: 1471201726, SPACETYPE_KEY: 1516731996, BIOMEBASE_KEY: 1374323953 }),
  );
  const { page } = live;
  // The home fills up, so more waiting changes nothing.
  await live.wait(100_000);
  await page.click("#plan-for-goal");
  await waitForStep(live);
  await live.wait(3000);
  await planned(page);
  assert.equal(await page.textContent("#plan-note"), "You were behind the plan, so this plan is new.");
  assert.match(await page.locator("#steps time").nth(1).textContent(), /[1-9]/);
});

test("a plan against another player is replaced when that player appears, and whenever it is late", async (t) => {
  const live = await joinedRace(t);
  const { page } = live;
  const target = hexId(live.game.universe.id(RACE_TARGET));
  await mineEverything(page);
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.evaluate((selected) => Object.assign(client, { selected }) && null, target);
  await page.getByRole("button", { name: "Plan to take (600, 100)" }).click();
  await planned(page);

  await page.evaluate((id) => {
    client.state.planets[id] = { ...client.state.planets[id], owner: `0x${"2".repeat(40)}`, energy: 10 };
  }, target);
  await page.getByText("Another player took or upgraded a planet of the plan").waitFor();
  await planned(page);
  await page.evaluate(() => {
    client.state.now += 300;
  });
  await page.getByText("You were behind the plan, so this plan is new").waitFor();
  assert.deepEqual(await transactionsOf(page), []);
});

test("before joining, the chosen home becomes the search centre, and a taken home is not offered", async (t) => {
  const settings = round5Settings({
    ...SMALL_WORLD,
    DISABLE_ZK_CHECKS: true,
    WORLD_RADIUS_MIN: 200,
    PLANET_RARITY: 500,
    INIT_PERLIN_MIN: 0,
    INIT_PERLIN_MAX: 32,
  });
  const game = await deployRound5(chain, settings);
  const source = `${game.address} --rpc ${chain.url} --set DISABLE_ZK_CHECKS=false`;
  dfmap(...`scan ${source} -o round.dfmap`.split(" "));
  const [taken] = dfmapJson("spawn round.dfmap --for energy");
  await (await Player.newcomer(game)).join([taken.x, taken.y]);
  await chain.confirm();
  dfmap(...`scan ${source} -o round.dfmap`.split(" "));
  const expected = dfmapJson("spawn round.dfmap --for energy");
  assert.notEqual(expected[0].id, taken.id);

  const live = await LiveGame.open(t, game, settings);
  const { page } = live;
  await runHomeLine(page);
  await page.selectOption("#home-goal", "energy");
  const places = expected.map(({ x, y }) => `(${x}, ${y})`);
  const listsThem = (places) =>
    `${[...document.querySelectorAll("#homes b")].map((place) => place.textContent)}` === `${places}`;
  await page.waitForFunction(listsThem, places);
  await page.getByRole("button", { name: "Choose" }).first().click();
  const center = await page.evaluate(() => location.search);
  assert.equal(center, new URL(expected[0].link, page.url()).search);
  assert.ok(await page.evaluate((id) => client.places.has(id), taken.id));
  assert.deepEqual(await transactionsOf(page), []);
  await live.join([expected[0].x, expected[0].y]);
  await page.waitForSelector("#dfmap-choose-home", { state: "detached" });
  assert.equal(await page.evaluate(() => client.workers.size), 0);
});

test("an attack is shown as a threat, and filters highlight planets", async (t) => {
  const live = await joinedRace(t);
  const { page, game } = live;
  await page.getByText("No opponent that you can see").waitFor();
  await page.evaluate(
    ([fromPlanet, toPlanet]) => {
      const attack = { player: `0x${"2".repeat(40)}`, fromPlanet, toPlanet, energyArriving: 900_000, silverMoved: 0 };
      client.state.voyages.push({ ...attack, arrivalTime: client.state.now + 95 });
    },
    [RACE_TARGET, RACE_SPAWN].map((at) => hexId(game.universe.id(at))),
  );
  await page.locator("#threats li", { hasText: /\(-600, -100\) falls900,000 energy is on its way.*in 1:35/ }).waitFor();
  assert.ok((await drawnPixels(page, DANGER_COLOUR)) > 20);

  await mineEverything(page);
  assert.equal(await drawnPixels(page, HIGHLIGHT_COLOUR), 0);
  await page.click("#highlight-section summary");
  await page.check("input[value=asteroid-field]");
  dfmap(...`scan ${game.address} --rpc ${chain.url} --set DISABLE_ZK_CHECKS=false -o fields.dfmap`.split(" "));
  const fields = dfmapJson("planets fields.dfmap --type asteroid-field").length;
  await page.getByText(`Highlighted: ${fields} of`).waitFor();
  assert.ok((await drawnPixels(page, HIGHLIGHT_COLOUR)) > 10 * fields);
});

test("the plugin refuses to mine if the game's hash or terrain differs, and says what a client lacks", async (t) => {
  const live = await openRace(t);
  const { page } = live;
  await live.join(RACE_SPAWN);
  const restartWith = async (change) => {
    await page.evaluate(() => {
      client.plugin?.destroy();
      client.wholeDf ??= df;
      globalThis.df = { ...client.wholeDf };
    });
    await page.evaluate(change);
    await runPlugin(page);
  };
  for (const [change, what] of [
    ["df.locationBigIntFromCoords = ({ x, y }) => BigInt(12345 + x * x + y * y)", "hash"],
    [
      "df.locationBigIntFromCoords = (at) => client.wholeDf.locationBigIntFromCoords({ ...at, x: Math.abs(at.x) })",
      "hash",
    ],
    ["df.spaceTypePerlin = () => 99", "terrain"],
  ]) {
    await restartWith(`void (${change})`);
    await page.click("#mine");
    await page.getByText(`the game's ${what} differs from dfmap's`).waitFor();
  }
  assert.deepEqual(await page.evaluate(() => client.chunks), []);

  await restartWith("delete df.bulkAddNewChunks; delete df.locationBigIntFromCoords; delete df.move");
  assert.match(await page.textContent("#notices"), /^Mining is unavailable, .*df\.bulkAddNewChunks\.$/);
  await page.click("#plan-for-goal");
  await page.getByText("Sending this step is unavailable, because this client lacks df.move").waitFor();

  await restartWith("delete df.getAllVoyages; delete ui.getViewport");
  assert.equal(await drawnPixels(page), 0);
  assert.match(
    await page.textContent("#notices"),
    /Planning is unavailable.*threats is unavailable.*Drawing on the map is unavailable/,
  );
  await mineEverything(page);
});
