// The console lines, run against a stand-in for each client's `df`, and what dfmap makes of their output.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { binary, cleanUp, folder } from "./support.js";

after(cleanUp);

const root = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");
const vector = (name) => JSON.parse(read(`tests/data/${name}.json`));
const line = read("src/config/console_line.txt").trim();
const empireLine = read("src/config/empire_line.txt").trim();
const NOBODY = `0x${"0".repeat(40)}`;

function dfmap(words, input) {
  const options = { cwd: folder, input, stdio: "pipe" };
  return JSON.parse(execFileSync(binary, [...words.split(" "), "--format", "json"], options));
}

/** The id of (0, 0) in the world of `constants`, from a world in which every cell has a planet. */
function originId(constants, flags = "") {
  rmSync(join(folder, "origin.dfmap"), { force: true });
  const world = `--set PLANET_RARITY=1 --world-radius 200000 ${flags}`.trim();
  dfmap(`scan - ${world} --radius 0 -o origin.dfmap`, JSON.stringify(constants));
  return BigInt(`0x${dfmap("planets origin.dfmap --radius 0")[0].id}`);
}

/** What a line copies. As in a real console, `copy` exists only until the first `await`. */
async function copied(df, code = line) {
  let text;
  const copy = (value) => {
    text = value;
  };
  const context = createContext({ df, copy, console: { log() {} } });
  const finished = runInContext(code, context);
  delete context.copy;
  await finished;
  return text;
}

/** What every client has. `planets` are revealed. */
function client(constants, radius, id, planets = []) {
  const location = ({ x, y }) => ({ coords: { x, y }, hash: `${x},${y}`, perlin: 13, biomebase: 15 });
  const known = planets.map((planet) => ({ owner: NOBODY, ...planet, location: location(planet) }));
  return {
    known,
    getContractConstants: () => constants,
    getWorldRadius: () => radius,
    // The older clients return an object of the big-integer library.
    locationBigIntFromCoords: ({ x, y }) => ({ toString: () => (x === 0 && y === 0 ? `${id}` : "1") }),
    getRevealedLocations: () => new Map(known.map((planet) => [planet.location.hash, planet.location])),
    getPlanetWithId: (hash) => known.find((planet) => planet.location.hash === hash),
  };
}

const summary = (info) => [info.rules, info.hash, info.hash_proved, info.world_radius, info.revealed];

test("round 5, whose revealed planets reach the map", async () => {
  const constants = vector("chain-a").dump;
  const df = client(constants, 9000, originId(constants), [{ x: -5, y: 7, planetLevel: 9, planetType: 2 }]);
  const dump = await copied(df);
  assert.deepEqual(summary(dfmap("info -", dump)), ["official", "MiMC with 220 rounds", true, 9000, 1]);
  dfmap("scan - --center 900,900 --radius 0 -o official.dfmap", dump);
  const [planet] = dfmap("planets official.dfmap --near -5,7 --within 0");
  assert.deepEqual([planet.level, planet.type, planet.origin], [9, "foundry", "revealed"]);
});

test("Arena of either hash, whose free spawn planets become the homes", async () => {
  const constants = { ...vector("arena").constants, MANUAL_SPAWN: true, INIT_PERLIN_MIN: 0, INIT_PERLIN_MAX: 32 };
  const planet = (x, owner = NOBODY) => ({ x, y: 50, planetLevel: 3, planetType: 0, owner });
  for (const rounds of [5, 220]) {
    const id = originId(constants, `--set MIMC_ROUNDS=${rounds}`);
    const df = client(constants, 200, id, [planet(-100), planet(100, `0x${"1".repeat(40)}`), planet(0)]);
    df.getSpawnPlanets = () => df.known.slice(0, 2);
    df.getAllTargetPlanets = () => df.known.slice(2);
    const dump = await copied(df);
    const info = dfmap("info -", dump);
    assert.deepEqual(summary(info), ["arena", `MiMC with ${rounds} rounds`, true, 200, 3]);
    assert.deepEqual(new Set(info.revealedPlanets.filter((p) => p.isTargetPlanet).map((p) => p.x)), new Set([0]));
    assert.deepEqual(
      dfmap("explore - --all", dump).homes.map((home) => home.x),
      [-100],
    );
  }
});

test("Ares and Punk, which have an inner radius and native big integers", async () => {
  for (const fork of ["ares", "punk"]) {
    const constants = vector(fork).constants;
    const id = originId(constants);
    const df = client({ ...constants, PLANETHASH_KEY: BigInt(constants.PLANETHASH_KEY) }, 100000, id);
    df.getInnerRadius = () => 1234;
    df.locationBigIntFromCoords = () => id;
    const info = dfmap("info -", await copied(df));
    assert.deepEqual([...summary(info), info.inner_radius], [fork, "MiMC with 220 rounds", true, 100000, 0, 1234]);
  }
});

test("Aztec, whose hash is asynchronous", async () => {
  const { constants, hashes } = vector("aztec");
  const df = client(constants, 53000, 0n);
  df.locationBigIntFromCoords = () => new Promise((done) => setTimeout(done, 5, BigInt(`0x${hashes[0].hash}`)));
  assert.deepEqual(summary(dfmap("info -", await copied(df))), ["aztec", "Poseidon2", true, 53000, 0]);
});

test("a player's planets, as they are now, start a route", async () => {
  dfmap("scan round5 --set MIMC_ROUNDS=5 --radius 500 -o empire.dfmap");
  const nearest = (level, place) =>
    dfmap(`planets empire.dfmap --level ${level} --type planet --near ${place} --within 900 --sort distance`)[0];
  const base = nearest(2, "0,0");
  const target = nearest(1, `${base.x},${base.y}`);
  const mined = {
    locationId: base.id,
    location: { coords: { x: base.x, y: base.y }, hash: base.id },
    energy: base.energy_cap,
    range: 100 * base.range,
    upgradeState: [0, 1, 0],
    // A real planet also has fields that JSON cannot hold.
    transactions: new Map(),
    hatLevel: 0n,
  };
  const unmined = { locationId: "0".repeat(64), energy: 50 };
  const df = {
    // This list can be minutes stale.
    getMyPlanets: () => [{ ...mined, energy: 0.001 }, unmined],
    getPlanetWithId: (id) => (id === base.id ? mined : undefined),
  };
  const route = async (df) =>
    dfmap(`route empire.dfmap --mine - --to ${target.x},${target.y}`, await copied(df, empireLine));

  const [move] = (await route(df)).moves;
  assert.deepEqual([move.time, move.from, move.captures, move.abandons], [0, [base.x, base.y], true, true]);
  assert.ok(move.arriving > 0.9 * move.sent, "it has the range that the client gave");

  df.getHomeCoords = () => mined.location.coords;
  assert.equal((await route(df)).moves[0].abandons, false);

  df.getAccount = () => "0xme";
  df.getPlayerSpaceJunk = (account) => (account === "0xme" ? 2000n : undefined);
  await assert.rejects(route(df), /too much space junk/);
});

test("the manual has the same lines", () => {
  assert.ok(read("docs/worlds.md").includes(line));
  assert.ok(read("docs/routes.md").includes(empireLine));
});
