// Connects the stand-in client to a real contract. The game's clock moves only when the test moves it.

import { Player } from "../../../tests/contracts/lib/player.js";
import { openClient } from "./client.js";

/** Each transaction is mined this many seconds after it is sent. */
const MINING_SECONDS = 4;
const BRANCHES = ["defense", "range", "speed"];

export const hexId = (id) => BigInt(`${id}`).toString(16).padStart(64, "0");
const units = (thousandths) => thousandths.toNumber() / 1000;

export class LiveGame {
  /** `placed` has the place of each of the settings' INIT_PLANETS. */
  static async open(t, game, { INIT_PLANETS = [], ...constants }, placed = []) {
    const live = Object.assign(new LiveGame(), { game, now: (await game.chain.now()) + 1 });
    live.player = await Player.newcomer(game);
    live.page = await openClient(t, {
      constants,
      address: game.address,
      account: live.player.account.toLowerCase(),
      universe: game.universe,
      transact: (name, args) => live.transact(name, args),
      placed: INIT_PLANETS.map(({ location, level, planetType, isSpawnPlanet, isTargetPlanet }, index) => {
        const coords = { x: placed[index][0], y: placed[index][1] };
        return { locationId: hexId(location), coords, planetLevel: level, planetType, isSpawnPlanet, isTargetPlanet };
      }),
    });
    await live.wait(0);
    return live;
  }

  async join(at) {
    await this.player.join(at, this.now);
    this.home = { x: at[0], y: at[1] };
    await this.wait(1);
  }

  async transact(name, args) {
    const [first, second] = args.map((arg) => (arg?.x === undefined ? arg : [arg.x, arg.y]));
    this.now += MINING_SECONDS;
    const { player, now } = this;
    if (this.losesNextTransaction) {
      this.losesNextTransaction = false;
      throw new Error("the transaction was dropped");
    }
    if (name === "move")
      await player.move(
        { from: first, to: second, sent: 1000 * args[2], silver: 1000 * args[3], abandons: !!args[5] },
        now,
      );
    else if (name === "upgrade") await player.upgrade({ at: first, branch: BRANCHES[second] }, now);
    else if (name === "withdrawSilver") await player.withdraw({ at: first, silver: 1000 * second }, now);
    else await player.claimVictory(now);
    await this.wait(0);
  }

  /** Moves the clock, and shows the client the contract as it then stands. */
  async wait(seconds) {
    this.now += seconds;
    const { game, now, home } = this;
    const ids = await game.contract.bulkGetPlanetIds(0, await game.touchedCount());
    const [planets, arrivals, player] = await Promise.all([
      Promise.all(ids.map(async (id) => [hexId(id), await this.planet(id)])),
      game.contract.bulkGetPlanetArrivalsByIds(ids),
      game.contract.players(this.player.account),
    ]);
    const voyages = arrivals.flat().filter(({ arrivalTime }) => arrivalTime.gt(now));
    const state = { now, home, junk: player.spaceJunk.toNumber(), planets: Object.fromEntries(planets) };
    state.voyages = voyages.map((voyage) => ({
      eventId: `${voyage.id}`,
      player: voyage.player.toLowerCase(),
      fromPlanet: hexId(voyage.fromPlanet),
      toPlanet: hexId(voyage.toPlanet),
      energyArriving: units(voyage.popArriving),
      silverMoved: units(voyage.silverMoved),
      arrivalTime: voyage.arrivalTime.toNumber(),
    }));
    await this.page.evaluate((state) => Object.assign(client, { state }) && null, state);
  }

  async planet(id) {
    const [planet, more] = await this.game.contract.getRefreshedPlanet(id, this.now);
    return {
      owner: planet.owner.toLowerCase(),
      isHomePlanet: planet.isHomePlanet,
      energy: units(planet.population),
      energyCap: units(planet.populationCap),
      energyGrowth: units(planet.populationGrowth),
      silver: units(planet.silver),
      silverGrowth: units(planet.silverGrowth),
      ...Object.fromEntries(["range", "speed", "defense"].map((stat) => [stat, planet[stat].toNumber()])),
      upgradeState: [more.upgradeState0, more.upgradeState1, more.upgradeState2].map(Number),
      spaceJunk: more.spaceJunk.toNumber(),
    };
  }
}
