// The game's hash. It agrees exactly with src/hash/.

import { data } from "./data.js";

const PRIME = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
const ROUND_CONSTANTS = data.hash.constants.map((hex) => BigInt(`0x${hex}`));
/** The rounds of the MiMC that chooses the noise's gradients. */
const NOISE_ROUNDS = 4;

/** @type {(key: number, inputs: number[], rounds: number) => bigint} */
function mimcSponge(key, inputs, rounds) {
  let left = 0n;
  let right = 0n;
  for (const input of inputs) {
    left += PRIME + BigInt(input);
    for (const constant of ROUND_CONSTANTS.slice(0, rounds - 1)) {
      [left, right] = [(right + (left + BigInt(key) + constant) ** 5n) % PRIME, left];
    }
    right = (right + (left + BigInt(key)) ** 5n) % PRIME;
  }
  return left % PRIME;
}

/** @type {(x: number, y: number) => string} In 64 hex digits. */
export function locationId(x, y) {
  return mimcSponge(data.keys[0], [x, y], data.hash.rounds).toString(16).padStart(64, "0");
}

/** @type {(key: number, x: number, y: number, scale: number) => number} Which of 16 gradients a corner has. */
export function gradientNumber(key, x, y, scale) {
  return Number(mimcSponge(key, [x, y, scale], NOISE_ROUNDS) % 16n);
}
