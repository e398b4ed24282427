// Measures the plugin in the stand-in client, with no GPU: the page's longest pause while it mines an Arena world, and
// the time to plan for an empire of 200 planets.

import { raceSettings } from "../../tests/contracts/lib/settings.js";
import { ARENA_HASH_ROUNDS, Universe } from "../../tests/contracts/lib/universe.js";
import { openClient, runPlugin } from "./plugin/client.js";
import { cleanUp } from "./support.js";

const OWNED_PLANETS = 200;
const ACCOUNT = `0x${"1".repeat(40)}`;

/** Runs in the page. Gives the player the planets nearest to the origin, each with half of a small planet's energy. */
function takePlanets([count, owner]) {
  const byDistance = [...client.places].sort(([, a], [, b]) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
  for (const [id] of byDistance.slice(0, count)) client.state.planets[id] = { owner, energy: 50, silver: 0 };
  return [2, 4, 8].map((times) => byDistance[times * count][0]);
}

async function timed(work) {
  const start = performance.now();
  await work();
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

for (const [rarity, radius] of [
  [4000, 5000],
  [64, 1200],
]) {
  const { INIT_PLANETS, ...settings } = raceSettings();
  const world = {
    PLANET_RARITY: rarity,
    WORLD_RADIUS_MIN: radius,
    PERLIN_LENGTH_SCALE: 2048,
    SPACE_JUNK_LIMIT: 20_000,
  };
  const constants = { ...settings, ...world, MANUAL_SPAWN: false, TARGET_PLANETS: false };
  const endings = [];
  const universe = new Universe(constants, ARENA_HASH_ROUNDS);
  const page = await openClient({ after: (ending) => endings.push(ending) }, { constants, account: ACCOUNT, universe });
  await page.evaluate(() => {
    Object.assign(client, { longestPause: 0 }).state.home = { x: 0, y: 0 };
    const note = (list) =>
      Object.assign(client, {
        longestPause: Math.max(client.longestPause, ...list.getEntries().map((task) => task.duration)),
      });
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const longestPause = async () => `${(await page.evaluate(() => client.longestPause)) || "under 50"} ms`;
  await runPlugin(page);
  const mining = await timed(() =>
    page.click("#mine").then(() => page.getByText("The whole world is mined").waitFor()),
  );
  console.log(
    `Rarity ${rarity}: ${await page.textContent("#mine-result")} It took ${mining}; longest pause ${await longestPause()}`,
  );

  const isPlanned = (parts) =>
    page.waitForFunction(
      (parts) => !/…/.test([...document.querySelectorAll(parts)].map((part) => part.textContent)),
      parts,
    );
  for (const target of await page.evaluate(takePlanets, [OWNED_PLANETS, ACCOUNT])) {
    await page.evaluate((selected) => Object.assign(client, { selected }) && null, target);
    await page.waitForTimeout(300);
    const quick = await timed(() => page.click("#plan-route").then(() => isPlanned("#plan-title")));
    const title = await page.textContent("#plan-title");
    const full = await timed(() => isPlanned("#plan-note"));
    console.log(
      `  A route after ${quick}: ${title}. The full search took ${full} more: ${await page.textContent("#plan-title")}`,
    );
  }
  for (const goal of ["energy", "points"]) {
    await page.selectOption("#plan-goal", goal);
    const time = await timed(() => page.click("#plan-for-goal").then(() => isPlanned("#plan-title")));
    console.log(`  A plan for ${goal} after ${time}: ${await page.textContent("#plan-title")}`);
  }
  console.log(`  The longest pause, with planning: ${await longestPause()}`);
  await Promise.all(endings.map((ending) => ending()));
}
await cleanUp();
