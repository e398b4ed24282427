// One player's transactions. Energy and silver are in thousandths, and times are in Unix seconds.

import { biomeProof, joinProof, moveProof } from "./proofs.js";

/** @import { BigNumberish, PopulatedTransaction } from "ethers" */
/** @import { Game } from "./game.js" */
/** @import { Coord } from "./universe.js" */

/** In the contract's order. */
const BRANCHES = ["defense", "range", "speed"];
const NO_TEAM = 0;
const NO_ARTIFACT = 0;
/** The gear ship's number among the types of artifact. */
const GEAR_SHIP = 13;

export class Player {
  /** @type {BigNumberish | undefined} */
  #gearShipId;

  /**
   * @param {Game} game
   * @param {string} account One of the chain's accounts.
   */
  constructor(game, account) {
    this.game = game;
    this.account = account;
  }

  /**
   * A player on the first account that has not joined `game` and is not its admin.
   * @param {Game} game
   */
  static async newcomer(game) {
    const [, ...accounts] = await game.chain.accounts();
    for (const account of accounts) {
      if (!(await game.contract.players(account)).isInitialized) return new Player(game, account);
    }
    throw new Error(`all ${accounts.length} of the chain's player accounts have joined this game`);
  }

  /**
   * Joins the game and takes the player's ships, as the game's client does.
   * @param {Coord} home
   * @param {number} [time]
   */
  async join(home, time) {
    const { contract, lobby, universe } = this.game;
    const proof = await joinProof(this.game, home);
    const joining = lobby
      ? lobby.populateTransaction.initializePlayer(...proof, NO_TEAM)
      : contract.populateTransaction.initializePlayer(...proof);
    await this.#send(joining, time);
    await this.#send(contract.populateTransaction.giveSpaceShips(universe.id(home)), time);
    this.#gearShipId = (await this.game.artifactsOn(home)).find((ship) => ship.artifactType === GEAR_SHIP)?.id;
  }

  /**
   * @param {{ from: Coord, to: Coord, sent: number, silver: number, abandons: boolean }} move
   * @param {number} [time]
   * @param {BigNumberish} [artifactId] An artifact or a ship that goes with the move.
   */
  async move({ from, to, sent, silver, abandons }, time, artifactId = NO_ARTIFACT) {
    const [a, b, c, publicValues] = await moveProof(this.game, from, to);
    // The contract itself loads an abandoning move with all that its source holds.
    const load = abandons ? [0, 0] : [sent, silver];
    const input = /** @type {any} */ ([...publicValues, ...load, artifactId, Number(abandons)]);
    await this.#send(this.game.contract.populateTransaction.move(a, b, c, input), time);
  }

  /**
   * @param {{ from: Coord, to: Coord }} flight
   * @param {number} [time]
   */
  async moveGearShip({ from, to }, time) {
    if (!this.#gearShipId) throw new Error("the player has no gear ship");
    await this.move({ from, to, sent: 0, silver: 0, abandons: false }, time, this.#gearShipId);
  }

  /**
   * @param {{ at: Coord }} foundry
   * @param {number} [time]
   */
  async prospect({ at }, time) {
    const { contract, universe } = this.game;
    await this.#send(contract.populateTransaction.prospectPlanet(universe.id(at)), time);
  }

  /**
   * @param {{ at: Coord }} foundry
   * @param {number} [time]
   */
  async findArtifact({ at }, time) {
    const proof = await biomeProof(this.game, at);
    await this.#send(this.game.contract.populateTransaction.findArtifact(...proof), time);
  }

  /**
   * @param {{ at: Coord, branch: string }} upgrade
   * @param {number} [time]
   */
  async upgrade({ at, branch }, time) {
    const { contract, universe } = this.game;
    await this.#send(contract.populateTransaction.upgradePlanet(universe.id(at), BRANCHES.indexOf(branch)), time);
  }

  /**
   * @param {{ at: Coord, silver: number }} withdrawal
   * @param {number} [time]
   */
  async withdraw({ at, silver }, time) {
    const { contract, universe } = this.game;
    await this.#send(contract.populateTransaction.withdrawSilver(universe.id(at), silver), time);
  }

  /** @param {number} [time] */
  async claimVictory(time) {
    if (!this.game.lobby) throw new Error("only an Arena game has a victory to claim");
    await this.#send(this.game.lobby.populateTransaction.claimVictory(), time);
  }

  /**
   * @param {Promise<PopulatedTransaction>} transaction
   * @param {number} [time]
   */
  async #send(transaction, time) {
    await this.game.chain.transact(this.account, await transaction, time);
  }
}
