// The zero-knowledge proofs that joining, moving and finding an artifact need, from the game's own circuits.
// A game that checks no proofs gets an empty proof with the same public values, which takes no time to make.

import snarks from "@darkforest_eth/snarks";
import { groth16 } from "snarkjs";
import { fieldElement } from "./universe.js";

/** @import { BiomebaseSnarkContractCallArgs, InitSnarkContractCallArgs, MoveSnarkContractCallArgs } from "@darkforest_eth/snarks" */
/** @import { Game } from "./game.js" */
/** @import { Coord } from "./universe.js" */

/** @type {(game: Game, home: Coord) => Promise<InitSnarkContractCallArgs>} */
export async function joinProof(game, home) {
  const { universe } = game;
  const [x, y] = home.map(fieldElement);
  // The radius that the game's client claims.
  const r = Math.floor(Math.sqrt(home[0] ** 2 + home[1] ** 2)) + 1;
  const publicValues = [universe.id(home), universe.perlin(home), r];
  return prove(game, snarks.initSnarkWasmPath, snarks.initSnarkZkeyPath, { x, y, r }, publicValues);
}

/** @type {(game: Game, from: Coord, to: Coord) => Promise<MoveSnarkContractCallArgs>} */
export async function moveProof(game, from, to) {
  const { universe } = game;
  const [x1, y1, x2, y2] = [...from, ...to].map(fieldElement);
  const r = (await game.contract.worldRadius()).toNumber();
  const distMax = Math.ceil(Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2));
  const publicValues = [universe.id(from), universe.id(to), universe.perlin(to), r, distMax];
  return prove(game, snarks.moveSnarkWasmPath, snarks.moveSnarkZkeyPath, { x1, y1, x2, y2, r, distMax }, publicValues);
}

/** @type {(game: Game, foundry: Coord) => Promise<BiomebaseSnarkContractCallArgs>} */
export async function biomeProof(game, foundry) {
  const { universe } = game;
  const [x, y] = foundry.map(fieldElement);
  const publicValues = [universe.id(foundry), universe.biomebase(foundry)];
  const { biomebaseSnarkWasmPath: circuit, biomebaseSnarkZkeyPath: provingKey } = snarks;
  return prove(game, circuit, provingKey, { x, y }, publicValues, "BIOMEBASE_KEY");
}

/**
 * @param {Game} game
 * @param {string} circuit
 * @param {string} provingKey
 * @param {Record<string, string | number>} inputs The circuit's inputs, apart from the game's keys.
 * @param {(bigint | number)[]} publicValues What the circuit would publish, apart from the game's keys.
 * @param {"SPACETYPE_KEY" | "BIOMEBASE_KEY"} noiseKey The key of the noise that the circuit works out.
 * @returns {Promise<any>} The first four arguments of the contract's function.
 */
async function prove(game, circuit, provingKey, inputs, publicValues, noiseKey = "SPACETYPE_KEY") {
  const { keys } = game.universe;
  const keyInputs = {
    PLANETHASH_KEY: keys.PLANETHASH_KEY,
    [noiseKey]: keys[noiseKey],
    SCALE: keys.PERLIN_LENGTH_SCALE,
    xMirror: Number(keys.PERLIN_MIRROR_X),
    yMirror: Number(keys.PERLIN_MIRROR_Y),
  };
  // With threads, snarkjs leaves workers behind that keep the process from ending.
  const options = { singleThread: true };
  const { proof, publicSignals } = game.checksProofs
    ? await groth16.fullProve({ ...inputs, ...keyInputs }, circuit, provingKey, undefined, options, options)
    : snarks.fakeProof([...publicValues, ...Object.values(keyInputs)].map(String));
  return snarks.buildContractCallArgs(/** @type {any} */ (proof), publicSignals);
}
