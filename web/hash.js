// The game's hashes: MiMC and Poseidon2. They agree exactly with src/hash/.

import { data } from "./data.js";

const PRIME = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;

/** @type {(hex: string) => bigint} */
const fromHex = (hex) => BigInt(`0x${hex}`);
const ROUND_CONSTANTS = data.hash.constants.map(fromHex);

/** The rounds of the MiMC that chooses the noise's gradients. */
const MIMC_NOISE_ROUNDS = 4;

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

/** Poseidon2 has this many full rounds before its partial rounds, and as many after. */
const FULL_ROUNDS = 4;
const PARTIAL_ROUNDS = 56;
/** Its sponge takes this many inputs for each permutation. */
const SPONGE_RATE = 3;
const DIAGONAL = data.hash.name === "poseidon2" ? data.hash.diagonal.map(fromHex) : [];

/** @type {(state: bigint[]) => bigint[]} */
function mixWords([a, b, c, d]) {
  return [5n * a + 7n * b + c + 3n * d, 4n * a + 6n * b + c + d, a + 3n * b + 5n * c + 7n * d, a + b + 4n * c + 6n * d];
}

/** @type {(input: bigint[]) => bigint[]} The words are not fully reduced. */
function poseidon2Permutation(input) {
  let state = mixWords(input);
  let constantsUsed = 0;
  const nextPower = (/** @type {bigint} */ word) => (word + ROUND_CONSTANTS[constantsUsed++]) ** 5n % PRIME;
  for (let round = 0; round < FULL_ROUNDS; round++) state = mixWords(state.map(nextPower));
  for (let round = 0; round < PARTIAL_ROUNDS; round++) {
    state[0] = nextPower(state[0]);
    const sum = state[0] + state[1] + state[2] + state[3];
    state = state.map((word, index) => (DIAGONAL[index] * word + sum) % PRIME);
  }
  for (let round = 0; round < FULL_ROUNDS; round++) state = mixWords(state.map(nextPower));
  return state;
}

/** @type {(inputs: number[]) => bigint} */
function poseidon2Sponge(inputs) {
  let state = [0n, 0n, 0n, BigInt(inputs.length) << 64n];
  for (let first = 0; first < inputs.length; first += SPONGE_RATE) {
    for (const [index, input] of inputs.slice(first, first + SPONGE_RATE).entries()) {
      state[index] += PRIME + BigInt(input);
    }
    state = poseidon2Permutation(state);
  }
  return state[0] % PRIME;
}

/** @type {(x: number, y: number) => string} In 64 hex digits. */
export function locationId(x, y) {
  const [key] = data.keys;
  const place = data.layer ? [data.layer.z, x, y] : [x, y];
  const id = data.hash.name === "mimc" ? mimcSponge(key, place, data.hash.rounds) : poseidon2Sponge([key, ...place]);
  return id.toString(16).padStart(64, "0");
}

/** @type {(key: number, x: number, y: number, scale: number) => number} Which of 16 gradients a corner has. */
export function gradientNumber(key, x, y, scale) {
  const corner = [x, y, scale];
  const hash =
    data.hash.name === "mimc" ? mimcSponge(key, corner, MIMC_NOISE_ROUNDS) : poseidon2Sponge([key, ...corner]);
  return Number(hash % 16n);
}
