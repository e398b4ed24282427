// A deployed game, and what can be read from it.

import round5 from "@darkforest_eth/contracts/typechain/index.js";
import arena from "@dfdao/contracts/typechain/index.js";
import { ARENA_HASH_ROUNDS, ROUND_5_HASH_ROUNDS, Universe } from "./universe.js";

/** @import { Chain } from "./chain.js" */
/** @import { Coord } from "./universe.js" */
/** @typedef {import("@darkforest_eth/contracts/typechain/index.js").DarkForest} Round5Contract */
/** @typedef {import("@dfdao/contracts/typechain/index.js").DarkForest} ArenaContract */

/** Where a planet's fields are in the reply of `getRefreshedPlanet`, in words of 32 bytes. */
const WORDS = { owner: 0, energy: 4, silver: 9 };

export class Game {
  /**
   * Use `Game.round5` or `Game.arena`.
   * @param {Chain} chain
   * @param {Round5Contract} contract
   * @param {ArenaContract | undefined} lobby The same address with Arena's own functions, in an Arena game.
   * @param {Awaited<ReturnType<Round5Contract["getSnarkConstants"]>>} constants
   */
  constructor(chain, contract, lobby, constants) {
    this.chain = chain;
    this.address = contract.address;
    this.contract = contract;
    this.lobby = lobby;
    this.checksProofs = !constants.DISABLE_ZK_CHECKS;
    const keys = {
      PLANETHASH_KEY: constants.PLANETHASH_KEY.toNumber(),
      SPACETYPE_KEY: constants.SPACETYPE_KEY.toNumber(),
      BIOMEBASE_KEY: constants.BIOMEBASE_KEY.toNumber(),
      PERLIN_LENGTH_SCALE: constants.PERLIN_LENGTH_SCALE.toNumber(),
      PERLIN_MIRROR_X: constants.PERLIN_MIRROR_X,
      PERLIN_MIRROR_Y: constants.PERLIN_MIRROR_Y,
    };
    this.universe = new Universe(keys, lobby ? ARENA_HASH_ROUNDS : ROUND_5_HASH_ROUNDS);
  }

  /** @type {(chain: Chain, address: string) => Promise<Game>} */
  static async round5(chain, address) {
    const contract = round5.DarkForest__factory.connect(address, chain.provider);
    return new Game(chain, contract, undefined, await contract.getSnarkConstants());
  }

  /** @type {(chain: Chain, address: string) => Promise<Game>} */
  static async arena(chain, address) {
    const contract = round5.DarkForest__factory.connect(address, chain.provider);
    const lobby = arena.DarkForest__factory.connect(address, chain.provider);
    return new Game(chain, contract, lobby, await contract.getSnarkConstants());
  }

  /** How many planets have been placed, joined on or sent a move. The contract knows no others. */
  async touchedCount() {
    return (await this.contract.getNPlanets()).toNumber();
  }

  /**
   * The artifacts and ships on a planet, when the contract last brought the planet up to date.
   * @param {Coord} at
   */
  async artifactsOn(at) {
    return (await this.contract.getArtifactsOnPlanet(this.universe.id(at))).map(({ artifact }) => artifact);
  }

  /**
   * A touched planet as the contract works it out for a moment, with its growth and arrivals until then.
   * @param {Coord} at
   * @param {number} time In Unix seconds, and not before the latest block.
   * @returns {Promise<{ owner: bigint, energy: number, silver: number }>} The amounts are in thousandths.
   */
  async planetAt(at, time) {
    // A replay reads thousands of planets, and having ethers decode every field would triple its time.
    const data = this.contract.interface.encodeFunctionData("getRefreshedPlanet", [this.universe.id(at), time]);
    const reply = await this.chain.provider.send("eth_call", [{ to: this.address, data }, "latest"]);
    const word = (/** @type {number} */ index) => BigInt(`0x${reply.slice(2 + 64 * index, 66 + 64 * index)}`);
    return { owner: word(WORDS.owner), energy: Number(word(WORDS.energy)), silver: Number(word(WORDS.silver)) };
  }
}
