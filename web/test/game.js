// A stand-in for the game's page, on which a console line is run in a real browser.

import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { browser, folder, onPath } from "./support.js";

const server = createServer((_, response) => response.setHeader("content-type", "text/html").end("<p>The game"));
await once(server.listen(0, "127.0.0.1"), "listening");
export const gameUrl = `http://127.0.0.1:${server.address().port}/play/0x${"ab".repeat(20)}`;

const downloads = join(folder, "downloads");
mkdirSync(downloads);
// Playwright needs a build of Firefox of its own, so Puppeteer drives the system's.
const firefox = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"),
  timeout: 120_000,
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
});

export const stopGame = () => Promise.all([firefox.close(), server.close()]);

/** Runs in the page. Installs the calls that every client has. The argument's `planets` become revealed planets. */
function installClient({ constants, radius, originId, planets = [], touched }) {
  const location = ({ x, y }) => ({ coords: { x, y }, hash: `${x},${y}`, perlin: 13, biomebase: 15 });
  const known = planets.map((planet) => ({ owner: `0x${"0".repeat(40)}`, ...planet, location: location(planet) }));
  globalThis.df = {
    known,
    getContractConstants: () => constants,
    getWorldRadius: () => radius,
    // The older clients return an object of the big-integer library.
    locationBigIntFromCoords: ({ x, y }) => ({ toString: () => (x === 0 && y === 0 ? originId : "1") }),
    getRevealedLocations: () => new Map(known.map((planet) => [planet.location.hash, planet.location])),
    getPlanetWithId: (hash) => known.find((planet) => planet.location.hash === hash),
    getGameObjects: () => ({ touchedPlanetIds: touched && new Set(touched) }),
  };
}

/**
 * Opens the game with a link in its address. `adapt` runs in the page, and changes `df` to behave like one fork's
 * client.
 */
async function load(page, state, adapt) {
  await page.goto(`${gameUrl}?searchCenter=8,8`);
  await page.evaluate(installClient, state);
  await page.evaluate(adapt, state);
}

/** For each browser: runs `line` on the game's page, and returns the text of the download called `name`. */
export const consoles = {
  async Chromium(line, name, state, adapt = () => {}) {
    const page = await browser.newPage();
    await load(page, state, adapt);
    const arrival = page.waitForEvent("download", (download) => download.suggestedFilename() === name);
    const [download] = await Promise.all([arrival, page.evaluate(line)]);
    const text = readFileSync(await download.path(), "utf8");
    await page.close();
    return text;
  },

  async Firefox(line, name, state, adapt = () => {}) {
    const page = await firefox.newPage();
    await load(page, state, adapt);
    await page.evaluate(line);
    const path = join(downloads, name);
    // Firefox makes an empty file first, and replaces it when the download is whole.
    const signal = AbortSignal.timeout(60_000);
    while (!existsSync(path) || readFileSync(path).length === 0) await setTimeout(50, null, { signal });
    const text = readFileSync(path, "utf8");
    rmSync(path);
    await page.close();
    return text;
  },
};
