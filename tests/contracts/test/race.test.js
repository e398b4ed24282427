// dfmap's plan for a race, replayed on Arena's contract.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startChain } from "../lib/chain.js";
import { deployArena } from "../lib/deploy.js";
import { dfmap, placeOf } from "../lib/dfmap.js";
import { LatePlayer } from "../lib/late.js";
import { Replay } from "../lib/replay.js";
import { seedLine } from "../lib/seed.js";
import { RACE_SPAWN, raceSettings } from "../lib/settings.js";

console.log(seedLine);
const { chain, stop } = await startChain();
after(stop);

const game = await deployArena(chain, raceSettings());
// The lobby checks no proofs, but its players use the real hash.
const { map, homes } = await dfmap(`explore ${game.address} --rpc ${chain.url} --set DISABLE_ZK_CHECKS=false`);
const plan = await dfmap(`opening ${map} ${RACE_SPAWN} --states`);

test("every planet matches after each step of a race, which is won in the second that dfmap gives", async (t) => {
  assert.deepEqual(homes.map(placeOf), [RACE_SPAWN]);
  assert.equal(plan.seconds, homes[0].seconds);

  const replay = await Replay.join(game, RACE_SPAWN);
  await replay.follow(plan);
  t.diagnostic(`${replay.summary(plan)}; victory at ${plan.seconds} s`);

  const victory = replay.start + plan.seconds;
  await assert.rejects(replay.player.claimVictory(victory - 1), { reason: "victory condition not met" });
  await replay.player.claimVictory(victory);
  assert.deepEqual(await game.lobby?.getWinners(), [replay.player.account]);
});

test("a player who is late with every step wins the race within a tenth of that time", async () => {
  const { player, start } = await Replay.join(await deployArena(chain, raceSettings()), RACE_SPAWN);
  const late = new LatePlayer(player, start);
  await late.follow(plan);
  await player.claimVictory(Math.max(late.now, start + Math.floor(1.1 * plan.seconds)));
  assert.deepEqual(await player.game.lobby?.getWinners(), [player.account]);
});
