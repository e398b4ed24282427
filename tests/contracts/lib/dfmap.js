// Runs the binary. DFMAP says where it is, and the default is the debug build.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const binary = resolve(process.env.DFMAP ?? fileURLToPath(new URL("../../../target/debug/dfmap", import.meta.url)));
/** The folder in which dfmap runs, and writes its maps. */
const folder = mkdtempSync(join(tmpdir(), "dfmap-"));
process.once("exit", () => rmSync(folder, { recursive: true }));

/**
 * Runs a command with `--format json`, and gives what it printed.
 * @param {string} words The command's arguments, none of which holds a space.
 * @returns {Promise<any>}
 */
export async function dfmap(words) {
  const env = { ...process.env, DFMAP_CACHE: folder, NO_PROXY: "127.0.0.1" };
  const options = { cwd: folder, env, maxBuffer: 1 << 28 };
  const { stdout } = await promisify(execFile)(binary, [...words.split(" "), "--format", "json"], options);
  return JSON.parse(stdout);
}

/**
 * The place of a home or a planet that dfmap has listed.
 * @type {(listed: { x: number, y: number }) => import("./universe.js").Coord}
 */
export const placeOf = ({ x, y }) => [x, y];
