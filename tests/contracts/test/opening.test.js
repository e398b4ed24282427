// dfmap's openings, replayed on round 5's contract.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startChain } from "../lib/chain.js";
import { deployRound5 } from "../lib/deploy.js";
import { dfmap, placeOf } from "../lib/dfmap.js";
import { Replay } from "../lib/replay.js";
import { seedLine } from "../lib/seed.js";
import { round5Settings, SMALL_WORLD } from "../lib/settings.js";

/** @import { Plan } from "../lib/replay.js" */

console.log(seedLine);
const { chain, stop } = await startChain();
after(stop);
const settings = round5Settings(SMALL_WORLD);
const gameWithProofs = await deployRound5(chain, settings);
const { map, homes } = await dfmap(`explore ${gameWithProofs.address} --rpc ${chain.url} --all`);
const home = placeOf(homes[0]);

/** @type {(flags: string) => Promise<Plan>} */
const opening = (flags) => dfmap(`opening ${map} ${home} --states ${flags}`);
const forEnergy = await opening("--for energy --pace 40s");

/** A proof takes seconds, so long plans are played on a copy of the game that checks none. */
const joinCopy = async (changes = {}) =>
  Replay.join(await deployRound5(chain, { ...settings, DISABLE_ZK_CHECKS: true, ...changes }), home);

test("an opening's first moves are accepted with real proofs", async () => {
  const replay = await Replay.join(gameWithProofs, home);
  await replay.followFirst(forEnergy, 2);
  assert.ok(replay.comparisons >= 4);
});

test("every planet matches the contract's after each step of an opening for energy", async (t) => {
  assert.ok(forEnergy.moves.length >= 20);
  const replay = await joinCopy();
  await replay.follow(forEnergy);
  t.diagnostic(replay.summary(forEnergy));
});

test("every planet matches after each step of an opening for silver, and so do the points", async (t) => {
  const plan = await opening("--for silver --pace 80s");
  assert.ok(plan.states.some((state) => state.planets.some((planet) => planet.owned && planet.silver > 0)));
  const replay = await joinCopy();
  await replay.follow(plan);
  t.diagnostic(replay.summary(plan));

  const { game, account } = replay.player;
  const points = plan.withdrawals.reduce((sum, withdrawal) => sum + withdrawal.points, 0);
  assert.equal((await game.contract.players(account)).score.toNumber(), points);
});

test("the comparison notices one thousandth, a wrong owner and a planet that is left out", async () => {
  const replay = await joinCopy();
  await replay.followFirst(forEnergy, 1);
  const { time, planets } = forEnergy.states[0];
  const [first, ...others] = planets;
  for (const change of [{ energy: first.energy + 1 }, { silver: first.silver + 1 }, { owned: !first.owned }]) {
    await assert.rejects(replay.compare({ time, planets: [{ ...first, ...change }, ...others] }), /the contract has {/);
  }
  await assert.rejects(replay.compare({ time, planets: others }), /that dfmap does not list/);
});

test("the replay fails on a contract whose planets grow faster than dfmap was told", async () => {
  const replay = await joinCopy({ TIME_FACTOR_HUNDREDTHS: 200 });
  await assert.rejects(replay.follow(forEnergy), /the contract has {/);
});
