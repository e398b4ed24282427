// From a round 5 contract's address to a home in that game. Each test continues from the one before it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startChain } from "../lib/chain.js";
import { deployRound5 } from "../lib/deploy.js";
import { dfmap, placeOf } from "../lib/dfmap.js";
import { Player } from "../lib/player.js";
import { joinProof } from "../lib/proofs.js";
import { seedLine } from "../lib/seed.js";
import { round5Settings, SMALL_WORLD } from "../lib/settings.js";

console.log(seedLine);
const { chain, stop } = await startChain();
after(stop);
const settings = round5Settings(SMALL_WORLD);
const game = await deployRound5(chain, settings);
const explore = () => dfmap(`explore ${game.address} --rpc ${chain.url} --all`);
/** @type {(home: { search_center: number[] }) => Promise<any>} */
const land = (home) => dfmap(`land ${map} ${home.search_center} --rpc ${chain.url}`);

const { map, homes } = await explore();
const [best] = homes;

test("explore reads the contract's settings, and finds planets that the game's own hash confirms", async () => {
  const info = await dfmap(`info ${map}`);
  /** @type {(keyof typeof settings)[]} */
  const keys = ["PLANETHASH_KEY", "SPACETYPE_KEY", "BIOMEBASE_KEY", "PLANET_RARITY", "PLANET_TYPE_WEIGHTS"];
  for (const key of keys) assert.deepEqual(info[key], settings[key], key);
  assert.equal(info.world_radius, (await game.contract.worldRadius()).toNumber());

  const planets = await dfmap(`planets ${map}`);
  // The world has 785 planets on average, with a standard deviation of 28.
  assert.ok(planets.length > 600, `only ${planets.length} planets`);
  for (const planet of planets) {
    assert.equal(BigInt(`0x${planet.id}`), game.universe.id(placeOf(planet)));
    assert.equal(planet.perlin, game.universe.perlin(placeOf(planet)));
  }
});

test("the contract refuses a proof that has been tampered with", async () => {
  const { account } = await Player.newcomer(game);
  const [a, b, c, publicValues] = await joinProof(game, placeOf(best));
  const swapped = await game.contract.populateTransaction.initializePlayer(c, b, a, publicValues);
  await assert.rejects(chain.transact(account, swapped), { reason: "Failed init proof check" });
});

test("a player joins at the best home with a real proof, and a second join there reverts", async () => {
  assert.deepEqual((await land(best)).home, placeOf(best));
  const first = await Player.newcomer(game);
  await first.join(placeOf(best));
  assert.equal((await game.contract.players(first.account)).homePlanetId.toBigInt(), BigInt(`0x${best.id}`));

  const second = await Player.newcomer(game);
  await assert.rejects(second.join(placeOf(best)), { reason: "Planet is already initialized" });
  await chain.confirm();
});

test("explore then passes over that home, and the second player can join at its new best home", async () => {
  const { homes: freeHomes } = await explore();
  for (const home of freeHomes) {
    assert.notDeepEqual(placeOf(home), placeOf(best));
    const landing = await land(home);
    assert.deepEqual(landing.home, placeOf(home));
    assert.deepEqual(landing.first_try, placeOf(home));
  }

  const oldLink = await land(best);
  assert.deepEqual(oldLink.first_try, placeOf(best));
  assert.notDeepEqual(oldLink.home, placeOf(best));

  const second = await Player.newcomer(game);
  await second.join(placeOf(freeHomes[0]));
  assert.equal((await game.planetAt(placeOf(freeHomes[0]), await chain.now())).owner, BigInt(second.account));
});
