// The console lines, run in Chromium and Firefox on a stand-in for each client, and what dfmap makes of their files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { consoles, gameUrl, stopGame } from "./game.js";
import { binary, cleanUp, folder } from "./support.js";

after(() => stopGame().then(cleanUp));

const root = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");
const vector = (name) => JSON.parse(read(`tests/data/${name}.json`));
const worldLine = read("src/game/config/console_line.txt").trim();
const empireLine = read("src/game/config/empire_line.txt").trim();
const SOMEONE = `0x${"1".repeat(40)}`;

function dfmap(words, input) {
  const options = { cwd: folder, input, stdio: "pipe" };
  return JSON.parse(execFileSync(binary, [...words.split(" "), "--format", "json"], options));
}

/** The id of (0, 0) in the world of `constants`, in decimal, from a world in which every cell has a planet. */
function originIdOf(constants, flags = "") {
  rmSync(join(folder, "origin.dfmap"), { force: true });
  const world = `--set PLANET_RARITY=1 --world-radius 200000 ${flags}`.trim();
  dfmap(`scan - ${world} --radius 0 -o origin.dfmap`, JSON.stringify(constants));
  return `${BigInt(`0x${dfmap("planets origin.dfmap --radius 0")[0].id}`)}`;
}

const summary = (info) => [info.rules, info.hash, info.hash_proved, info.world_radius, info.revealed];

for (const [browser, download] of Object.entries(consoles)) {
  const worldFile = (state, adapt) => download(worldLine, "dfmap-world.json", state, adapt);

  describe(browser, () => {
    test("round 5, whose address, touched planets and revealed planets reach the map", async () => {
      const constants = vector("chain-a").dump;
      const home = dfmap("land round5 -88,6584");
      const planets = [{ x: -5, y: 7, planetLevel: 9, planetType: 2 }];
      const state = { constants, radius: 9000, originId: originIdOf(constants), planets, touched: [home.id] };
      const map = `${browser}.dfmap`;
      dfmap(`scan - --center 900,900 --radius 0 -o ${map}`, await worldFile(state));

      const info = dfmap(`info ${map}`);
      assert.deepEqual(summary(info), ["official", "MiMC with 220 rounds", true, 9000, 1]);
      assert.deepEqual([info.gameUrl, info.contract, info.taken], [gameUrl, gameUrl.slice(-42), 1]);
      const [planet] = dfmap(`planets ${map} --near -5,7 --within 0`);
      assert.deepEqual([planet.level, planet.type, planet.origin], [9, "foundry", "revealed"]);
      const landing = dfmap(`land ${map} -88,6584`);
      assert.deepEqual([landing.first_try, landing.home], [home.home, home.if_taken]);
    });

    test("Arena of either hash, whose free and joined spawn planets become the homes", async () => {
      const constants = { ...vector("arena").constants, MANUAL_SPAWN: true, INIT_PERLIN_MIN: 0, INIT_PERLIN_MAX: 32 };
      const planet = (x, more) => ({ x, y: 50, planetLevel: 3, planetType: 0, ...more });
      const planets = [planet(-180), planet(100, { owner: SOMEONE }), planet(150, { owner: SOMEONE }), planet(0)];
      const asArena = () => {
        df.getSpawnPlanets = () => df.known.slice(0, 3);
        df.getAllTargetPlanets = () => df.known.slice(3);
        df.getHomeCoords = () => ({ x: 150, y: 50 });
      };
      for (const rounds of [5, 220]) {
        const originId = originIdOf(constants, `--set MIMC_ROUNDS=${rounds}`);
        const file = await worldFile({ constants, radius: 200, originId, planets }, asArena);
        const info = dfmap("info -", file);
        assert.deepEqual(summary(info), ["arena", `MiMC with ${rounds} rounds`, true, 200, 4]);
        assert.deepEqual(new Set(info.revealedPlanets.filter((p) => p.isTargetPlanet).map((p) => p.x)), new Set([0]));
        const { homes } = dfmap("explore - --all", file);
        assert.deepEqual(new Set(homes.map((home) => home.x)), new Set([-180, 150]));
      }
    });

    test("a mined home is not in the world file", async () => {
      const state = { constants: vector("chain-a").dump, radius: 9000, originId: "1", touched: [] };
      const file = await worldFile(state, () => {
        df.getHomeCoords = () => ({ x: 987654, y: 456789 });
      });
      assert.doesNotMatch(file, /987654|456789|searchCenter/);
    });

    test("Ares and Punk, which have an inner radius and native big integers", async () => {
      const withBigIntegers = ({ constants, originId }) => {
        df.getContractConstants = () => ({ ...constants, PLANETHASH_KEY: BigInt(constants.PLANETHASH_KEY) });
        df.getInnerRadius = () => 1233.457;
        df.locationBigIntFromCoords = () => BigInt(originId);
      };
      for (const fork of ["ares", "punk"]) {
        const { constants } = vector(fork);
        const state = { constants, radius: 100000, originId: originIdOf(constants) };
        const info = dfmap("info -", await worldFile(state, withBigIntegers));
        assert.deepEqual([...summary(info), info.inner_radius], [fork, "MiMC with 220 rounds", true, 100000, 0, 1234]);
      }
    });

    test("Aztec, whose hash is asynchronous", async () => {
      const { constants, hashes } = vector("aztec");
      const file = await worldFile({ constants, radius: 53000, originId: `0x${hashes[0].hash}` }, ({ originId }) => {
        df.locationBigIntFromCoords = () => new Promise((done) => setTimeout(done, 5, BigInt(originId)));
        delete df.getGameObjects;
      });
      assert.deepEqual(summary(dfmap("info -", file)), ["aztec", "Poseidon2", true, 53000, 0]);
    });

    test("a player's planets, as they are now, start a route, and the opponents' voyages are threats", async () => {
      dfmap("scan round5 --set MIMC_ROUNDS=5 --radius 500 -o empire.dfmap");
      const nearest = (level, place) =>
        dfmap(`planets empire.dfmap --level ${level} --type planet --near ${place} --within 900 --sort distance`)[0];
      const base = nearest(2, "0,0");
      const target = nearest(1, `${base.x},${base.y}`);
      const withEmpire = ({ base, isHome, junk, enemy }) => {
        const [me, them] = ["1", "2"].map((digit) => `0x${digit.repeat(40)}`);
        const mined = {
          locationId: base.id,
          location: { coords: { x: base.x, y: base.y }, hash: base.id },
          owner: me,
          isInContract: true,
          energy: base.energy_cap,
          range: 100 * base.range,
          upgradeState: [0, 1, 0],
          // A real planet also has fields that JSON cannot hold.
          transactions: new Map(),
          hatLevel: 0n,
        };
        // This list can be minutes stale. Its second planet is not mined.
        df.getMyPlanets = () => [
          { ...mined, energy: 0.001 },
          { locationId: "0".repeat(64), energy: 50 },
        ];
        df.getPlanetWithId = (id) => (id === base.id ? mined : undefined);
        if (isHome) df.getHomeCoords = () => mined.location.coords;
        df.getAccount = () => me;
        if (junk) df.getPlayerSpaceJunk = (account) => (account === me ? BigInt(junk) : undefined);
        const theirs = (enemy ? [enemy] : []).map(({ id, x, y }) => ({
          locationId: id,
          location: { coords: { x, y } },
          owner: them,
          isInContract: true,
          energy: 321,
        }));
        const untouched = { locationId: "1".repeat(64), location: { coords: { x: 0, y: 0 } }, isInContract: false };
        df.getAllPlanets = () => [mined, untouched, ...theirs].values();
        const arrivalTime = Math.floor(Date.now() / 1000) + 1000;
        const attack = { player: them, toPlanet: base.id, energyArriving: 1e6, silverMoved: 0, arrivalTime };
        df.getAllVoyages = () => theirs.map(({ locationId }) => ({ ...attack, fromPlanet: locationId }));
      };
      const route = async (state) => {
        const file = await download(empireLine, "dfmap-empire.json", { base, ...state }, withEmpire);
        return dfmap(`route empire.dfmap --mine - --to ${target.x},${target.y} --abandon`, file);
      };

      const [move] = (await route({})).moves;
      assert.deepEqual([move.time, move.from, move.captures, move.abandons], [0, [base.x, base.y], true, true]);
      assert.ok(move.arriving > 0.9 * move.sent, "it has the range that the client gave");
      assert.equal((await route({ isHome: true })).moves[0].abandons, false);
      await assert.rejects(route({ isHome: true, junk: 2000 }), /too much space junk/);

      const file = await download(empireLine, "dfmap-empire.json", { base, enemy: target }, withEmpire);
      const [{ falls, seconds, attacks }] = dfmap("threats empire.dfmap --mine -", file);
      assert.ok(falls && seconds > 900 && seconds <= 1000);
      assert.deepEqual([attacks[0].from, attacks[0].energy], [[target.x, target.y], 1e6]);
    });
  });
}

test("the manual has the same lines", () => {
  assert.ok(read("docs/worlds.md").includes(worldLine));
  assert.ok(read("docs/routes.md").includes(empireLine));
});
