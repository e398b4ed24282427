// Follows a plan on a real contract as a person would: by what each step needs, and by its sliders. Each transaction is
// mined 2 to 10 seconds after it is sent.

import assert from "node:assert/strict";
import { seededNumber } from "./seed.js";

/** @import { Player } from "./player.js" */
/** @import { Coord } from "./universe.js" */

/** A step is given up after this many seconds of waiting. */
const PATIENCE = 600;
/** The most voyages that one player may have on their way to one planet. */
const MOST_VOYAGES = 6;

export class LatePlayer {
  /**
   * @param {Player} player
   * @param {number} start When the plan's clock starts, in Unix seconds.
   */
  constructor(player, start) {
    this.player = player;
    this.start = start;
    this.now = start;
  }

  /**
   * Takes every step in order. Throws if a step reverts, or is never ready.
   * @param {any} plan What `dfmap route` or `dfmap opening` prints as JSON.
   */
  async follow({ moves, upgrades, withdrawals }) {
    const steps = [...moves, ...upgrades, ...withdrawals].sort((one, other) => one.time - other.time);
    for (const [index, step] of steps.entries()) {
      const source = await this.waitFor(step);
      this.now += 2 + (seededNumber(`delay ${index}`) % 9);
      const slider = (/** @type {number} */ held, /** @type {number} */ percent) =>
        1000 * Math.floor((held * percent) / 100_000);
      if (step.from) {
        const amounts = {
          sent: slider(source.energy, step.percent),
          silver: slider(source.silver, step.silver_percent),
        };
        await this.player.move({ ...step, ...amounts }, this.now);
      } else if (step.branch) await this.player.upgrade(step, this.now);
      else await this.player.withdraw(step, this.now);
    }
  }

  /** @param {any} step Returns the step's planet as it is when the step is ready. */
  async waitFor(step) {
    this.now = Math.max(this.now, this.start + step.time);
    for (const giveUp = this.now + PATIENCE; ; this.now++) {
      assert.ok(this.now < giveUp, `a step is never ready: ${JSON.stringify(step)}`);
      const source = await this.ownPlanet(step.from ?? step.at);
      if (!source || source.energy < step.needs.energy || source.silver < step.needs.silver) continue;
      if (step.abandons && (await this.voyagesTo(step.from)) > 0) continue;
      if (!step.to || (await this.voyagesTo(step.to)) < MOST_VOYAGES) return source;
    }
  }

  /** @param {Coord} at Returns the planet as it is now, or `undefined` if the player does not own it. */
  async ownPlanet(at) {
    const planet = await this.player.game.planetAt(at, this.now);
    return planet.owner === BigInt(this.player.account) ? planet : undefined;
  }

  /** @param {Coord} at */
  async voyagesTo(at) {
    const { contract, universe } = this.player.game;
    const voyages = await contract.getPlanetArrivals(universe.id(at));
    return voyages.filter((voyage) => voyage.arrivalTime.toNumber() > this.now).length;
  }
}
