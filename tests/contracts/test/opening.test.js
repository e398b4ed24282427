// dfmap's openings, replayed on round 5's contract.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { startChain } from "../lib/chain.js";
import { deployRound5 } from "../lib/deploy.js";
import { dfmap, placeOf } from "../lib/dfmap.js";
import { LatePlayer } from "../lib/late.js";
import { Player } from "../lib/player.js";
import { joinProof } from "../lib/proofs.js";
import { Replay } from "../lib/replay.js";
import { seedLine } from "../lib/seed.js";
import { round5Settings, SMALL_WORLD } from "../lib/settings.js";

/** @import { Plan } from "../lib/replay.js" */
/** @import { Coord } from "../lib/universe.js" */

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

test("a player who is late with every step of an opening gets nine tenths of its score", async (t) => {
  const plan = await dfmap(`opening ${map} ${home} --for energy --horizon 40m`);
  const { player, start } = await joinCopy();
  const late = new LatePlayer(player, start);
  await late.follow(plan);
  late.now = Math.max(late.now, start + plan.seconds);
  const planets = await Promise.all(plan.owned.map((/** @type {Coord} */ at) => late.ownPlanet(at)));
  const score = planets.reduce((sum, planet) => sum + (planet?.energy ?? 0), 0) / 1000;
  t.diagnostic(`${plan.moves.length} moves scored ${score}, and ${plan.score} was promised`);
  assert.ok(plan.moves.length > 0 && score >= 0.9 * plan.score);
});

test("a late player takes a planet that another player has captured, and that keeps growing", async (t) => {
  const { player, start } = await joinCopy();
  const { game } = player;
  const nearest = (/** @type {string} */ flags) =>
    dfmap(`planets ${map} ${flags} --type planet --sort distance --limit 2`);
  const [base] = await nearest(`--level 2 --near ${home}`);
  const [target] = await nearest(`--level 1 --near ${placeOf(base)}`);
  // The admin hands out both planets, in place of hours of play.
  const [admin] = await chain.accounts();
  const opponent = await Player.newcomer(game);
  for (const [planet, { account }] of [
    [base, player],
    [target, opponent],
  ]) {
    const proof = await joinProof(game, placeOf(planet));
    await chain.transact(admin, await game.contract.populateTransaction.safeSetOwner(account, ...proof), start);
  }

  const now = start + 300;
  const entry = async (/** @type {any} */ planet, /** @type {string} */ owner) => {
    const { energy } = await game.planetAt(placeOf(planet), now);
    return { x: planet.x, y: planet.y, locationId: planet.id, owner, energy: energy / 1000 };
  };
  const folder = mkdtempSync(join(tmpdir(), "dfmap-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const myPlanets = [
    await entry(base, player.account),
    { ...(await entry(homes[0], player.account)), isHomePlanet: true },
  ];
  const otherPlanets = [await entry(target, opponent.account)];
  writeFileSync(join(folder, "mine.json"), JSON.stringify({ account: player.account, now, myPlanets, otherPlanets }));
  const plan = await dfmap(`route ${map} --mine ${join(folder, "mine.json")} --to ${placeOf(target)}`);

  const late = new LatePlayer(player, now);
  await late.follow(plan);
  late.now = Math.max(late.now, now + plan.seconds + 20);
  t.diagnostic(`${plan.moves.length} moves in ${plan.seconds} s`);
  assert.ok(await late.ownPlanet(placeOf(target)));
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
