// dfmap's plans for points, with the gear ship's steps, replayed on round 5's contract and on Arena's.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startChain } from "../lib/chain.js";
import { deployArena, deployRound5 } from "../lib/deploy.js";
import { dfmap, placeOf } from "../lib/dfmap.js";
import { Replay, stepsOf } from "../lib/replay.js";
import { seedLine } from "../lib/seed.js";
import { MANY_FOUNDRIES, RACE_SPAWN, raceSettings, round5Settings, SMALL_WORLD } from "../lib/settings.js";

/** @import { Game } from "../lib/game.js" */
/** @import { Plan } from "../lib/replay.js" */

/** The contract's types of artifact, as dfmap names them. The ships come after these. */
const TYPES = [
  ...["unknown", "monolith", "colossus", "spaceship", "pyramid"],
  ...["wormhole", "planetary-shield", "photoid-cannon", "bloom-filter", "black-domain"],
];
const RARITIES = ["unknown", "common", "rare", "epic", "legendary", "mythic"];

console.log(seedLine);
const { chain, stop } = await startChain();
after(stop);

/** These games check no proofs, but their players use the real hash. */
const explore = (/** @type {Game} */ game) =>
  dfmap(`explore ${game.address} --rpc ${chain.url} --set DISABLE_ZK_CHECKS=false --for points --horizon 1h --all`);

/**
 * The artifacts that the contract gave for a plan's finds.
 * @param {Game} game
 * @param {Plan} plan
 */
const foundArtifacts = (game, plan) =>
  Promise.all(
    plan.finds.map(async ({ at }) => {
      const found = (await game.artifactsOn(at)).find(({ artifactType }) => artifactType < TYPES.length);
      assert.ok(found, `(${at}) holds no artifact`);
      return found;
    }),
  );

const silverPoints = (/** @type {Plan} */ plan) => plan.withdrawals.reduce((sum, { points }) => sum + points, 0);

const settings = round5Settings({ ...SMALL_WORLD, ...MANY_FOUNDRIES, DISABLE_ZK_CHECKS: true });
const round5 = await deployRound5(chain, settings);
const { map, homes } = await explore(round5);
const home = placeOf(homes[0]);
/** @type {Plan} */
const plan = await dfmap(`opening ${map} ${home} --for points --horizon 90m --pace 60s --states`);

test("round 5's contract accepts every step of a plan for points, and every planet matches", async (t) => {
  assert.ok(plan.finds.length > 0 && plan.ship_moves.length > 0);
  const replay = await Replay.join(round5, home);
  await replay.follow(plan);
  t.diagnostic(replay.summary(plan));

  // Rarity is luck here, so the score is checked with the artifacts that the contract gave.
  const artifacts = await foundArtifacts(round5, plan);
  const points = artifacts.reduce((sum, { rarity }) => sum + settings.ARTIFACT_POINT_VALUES[rarity], 0);
  const { score } = await round5.contract.players(replay.player.account);
  assert.equal(score.toNumber(), points + silverPoints(plan));
});

test("the gear ship lands in the very second that dfmap gives", async () => {
  const [flight] = plan.ship_moves;
  const replay = await Replay.join(await deployRound5(chain, settings), home);
  await replay.followFirst(plan, stepsOf(plan).findIndex(({ time }) => time === flight.time) + 1);
  const flyBack = (/** @type {number} */ time) =>
    replay.player.moveGearShip({ from: flight.to, to: flight.from }, replay.start + time);
  await assert.rejects(flyBack(flight.arrives - 1), /the transaction reverted/);
  await flyBack(flight.arrives);
});

test("in a lobby whose artifacts are not random, each find gives the artifact that dfmap named", async (t) => {
  const lobby = await deployArena(chain, raceSettings(MANY_FOUNDRIES));
  const { map } = await explore(lobby);
  /** @type {Plan} */
  const plan = await dfmap(`opening ${map} ${RACE_SPAWN} --for points --horizon 30m --pace 20s --states`);
  assert.ok(plan.finds.length > 0);
  const replay = await Replay.join(lobby, RACE_SPAWN);
  await replay.follow(plan);
  t.diagnostic(replay.summary(plan));

  const artifacts = await foundArtifacts(lobby, plan);
  assert.deepEqual(
    artifacts.map(({ artifactType, rarity }) => ({ type: TYPES[artifactType], rarity: RARITIES[rarity] })),
    plan.finds.map(({ artifact }) => artifact),
  );
  assert.equal((await lobby.contract.players(replay.player.account)).score.toNumber(), plan.score);
});
