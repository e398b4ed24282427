// Times the game's own MiMC, from its npm package, in turn with dfmap's CPU kernels. Each uses one core.
//
//     DFMAP=../../target/release/dfmap node scripts/bench-hash.js

import { mimcHash } from "@darkforest_eth/hashing";
import { dfmap } from "../lib/dfmap.js";

const RUNS = 5;
/** As in `dfmap bench`, the best turn counts, because noise can only slow a turn down. */
const TURNS = 25;
const HASHES_IN_A_TURN = 32;

/** @returns {number} Hashes a second, with the call that the game's miner makes for each cell. */
function gamesRate() {
  const hash = mimcHash(115);
  let shortest = Infinity;
  for (let x = 0; x < TURNS; x++) {
    const start = performance.now();
    for (let y = 0; y < HASHES_IN_A_TURN; y++) hash(x, y);
    shortest = Math.min(shortest, performance.now() - start);
  }
  return (1000 * HASHES_IN_A_TURN) / shortest;
}

/** @type {Map<string, number[]>} */
const rates = new Map();
for (let run = 0; run < RUNS; run++) {
  /** @type {{ kernel: string, rate: number }[]} */
  const rows = [{ kernel: "the game", rate: gamesRate() }, ...(await dfmap("bench --kernel cpu --time 0.2s"))];
  for (const { kernel, rate } of rows) rates.set(kernel, [...(rates.get(kernel) ?? []), rate]);
}

/** @type {(values: number[]) => number} */
const median = (values) => [...values].sort((a, b) => a - b)[RUNS >> 1];
const medians = [...rates].map(([miner, values]) => ({ miner, rate: median(values) }));
console.table(
  medians.map(({ miner, rate }) => ({
    miner,
    "hashes a second": Math.round(rate),
    "times the game": Math.round(rate / medians[0].rate),
  })),
);
