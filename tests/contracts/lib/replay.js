// Follows a plan of dfmap's on a real contract, and compares every planet with what dfmap said it would hold.

import assert from "node:assert/strict";
import { Player } from "./player.js";

/** @import { Game } from "./game.js" */
/** @import { Coord } from "./universe.js" */

/**
 * @typedef {{ time: number, planets: { at: Coord, owned: boolean, energy: number, silver: number }[] }} State
 *
 * @typedef {object} Plan What `dfmap opening --states --format json` prints. Its times count from joining.
 * @property {number} seconds
 * @property {number} score
 * @property {{ time: number, from: Coord, to: Coord, sent: number, silver: number, abandons: boolean }[]} moves
 * @property {{ time: number, at: Coord, branch: string }[]} upgrades
 * @property {{ time: number, at: Coord, silver: number, points: number }[]} withdrawals
 * @property {{ time: number, from: Coord, to: Coord, arrives: number }[]} ship_moves
 * @property {{ time: number, at: Coord }[]} prospects
 * @property {{ time: number, at: Coord, points: number, artifact: { type: string, rarity: string } | null }[]} finds
 * @property {State[]} states One after each step, and one at the end.
 *
 * @typedef {{ time: number, take: (player: Player, time: number) => Promise<void> }} Step
 */

/**
 * A plan's steps of every kind, in the order of time.
 * @param {Plan} plan
 * @returns {Step[]}
 */
export function stepsOf({ moves, upgrades, withdrawals, ship_moves, prospects, finds }) {
  /** @type {(step: { time: number }, take: Step["take"]) => Step} */
  const step = ({ time }, take) => ({ time, take });
  return [
    ...moves.map((move) => step(move, (player, time) => player.move(move, time))),
    ...upgrades.map((upgrade) => step(upgrade, (player, time) => player.upgrade(upgrade, time))),
    ...withdrawals.map((withdrawal) => step(withdrawal, (player, time) => player.withdraw(withdrawal, time))),
    ...ship_moves.map((flight) => step(flight, (player, time) => player.moveGearShip(flight, time))),
    ...prospects.map((foundry) => step(foundry, (player, time) => player.prospect(foundry, time))),
    ...finds.map((foundry) => step(foundry, (player, time) => player.findArtifact(foundry, time))),
  ].sort((one, other) => one.time - other.time);
}

/** A new player who takes each step of a plan in the very second that the plan gives. */
export class Replay {
  /** How many times a planet has been compared with the contract's. */
  comparisons = 0;

  /**
   * Use `Replay.join`.
   * @param {Player} player
   * @param {number} start When the player joined, in Unix seconds.
   * @param {Set<bigint>} touchedBefore The planets that the contract knew before then.
   */
  constructor(player, start, touchedBefore) {
    this.player = player;
    this.start = start;
    this.touchedBefore = touchedBefore;
  }

  /** @type {(game: Game, home: Coord) => Promise<Replay>} */
  static async join(game, home) {
    const ids = await game.contract.bulkGetPlanetIds(0, await game.touchedCount());
    const player = await Player.newcomer(game);
    const start = (await game.chain.now()) + 1;
    await player.join(home, start);
    return new Replay(player, start, new Set(ids.map((id) => id.toBigInt())));
  }

  /**
   * Takes every step, and compares the planets after each step and at the plan's end.
   * @param {Plan} plan
   */
  async follow(plan) {
    const { length } = stepsOf(plan);
    assert.deepEqual(
      plan.states.slice(length).map((state) => state.time),
      [plan.seconds],
    );
    await this.followFirst(plan, length);
    await this.compare(plan.states[length]);
  }

  /**
   * Takes only the first `count` steps, and compares the planets after each.
   * @param {Plan} plan
   * @param {number} count
   */
  async followFirst(plan, count) {
    for (const [index, step] of stepsOf(plan).slice(0, count).entries()) {
      assert.equal(plan.states[index].time, step.time);
      await step.take(this.player, this.start + step.time).catch((cause) => {
        throw new Error(`step ${index + 1}, at ${step.time} s, failed: ${cause.message}`, { cause });
      });
      await this.compare(plan.states[index]);
    }
  }

  /**
   * Fails unless the contract agrees with `state` to the last thousandth, and `state` has every planet that the player
   * has touched.
   * @param {State} state
   */
  async compare({ time, planets }) {
    const { game, account } = this.player;
    const [touchedCount, ...actual] = await Promise.all([
      game.touchedCount(),
      ...planets.map(({ at }) => game.planetAt(at, this.start + time)),
    ]);
    for (const [index, { at, ...planned }] of planets.entries()) {
      const { owner, energy, silver } = actual[index];
      const found = { owned: owner === BigInt(account), energy, silver };
      const message = `(${at}) at ${time} s: the contract has ${JSON.stringify(found)}, dfmap ${JSON.stringify(planned)}`;
      assert.deepEqual(found, planned, message);
    }
    const known = new Set([...this.touchedBefore, ...planets.map(({ at }) => game.universe.id(at))]);
    assert.equal(touchedCount, known.size, `at ${time} s the contract has a touched planet that dfmap does not list`);
    this.comparisons += planets.length;
  }

  /**
   * What was replayed, for a test's report.
   * @param {Plan} plan
   */
  summary({ moves, upgrades, withdrawals, ship_moves, finds }) {
    const abandoned = moves.filter((move) => move.abandons).length;
    const steps = `${moves.length} moves (${abandoned} abandoning), ${upgrades.length} upgrades`;
    const artifacts = `${ship_moves.length} flights of the gear ship, ${finds.length} artifacts`;
    return `${steps}, ${withdrawals.length} withdrawals, ${artifacts}; ${this.comparisons} planet states compared`;
  }
}
