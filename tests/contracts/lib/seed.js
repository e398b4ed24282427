// The seed from which a run's keys follow. DFMAP_TEST_SEED repeats an earlier run.

import { createHash, randomBytes } from "node:crypto";

export const seed = process.env.DFMAP_TEST_SEED || randomBytes(4).toString("hex");

/** The line that tells a person how to get the same keys again. */
export const seedLine = `To repeat this run, set DFMAP_TEST_SEED=${seed}`;

/**
 * A whole number from 0 to 2^32 - 1, which depends only on the seed and on `label`.
 * @param {string} label
 */
export function seededNumber(label) {
  return createHash("sha256").update(`${seed}/${label}`).digest().readUInt32BE();
}
