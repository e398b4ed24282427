// Serves the explorer that `npm run build` wrote, and drives it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { context } from "esbuild";
import { dfmap, dfmapJson, folder, settled, watchedPage } from "./support.js";

export const dist = join(import.meta.dirname, "../dist");
const server = await context({});
export const site = `http://127.0.0.1:${(await server.serve({ servedir: dist, host: "127.0.0.1", port: 0 })).port}/`;
export const stopSite = () => server.dispose();

/** Writes NAME.json, a small world that a software GPU can scan, and NAME.dfmap, the command's map of it. */
export function smallWorld(name, preset, radius = 96, ...moreChanges) {
  const changes = "PLANET_RARITY=256 PERLIN_LENGTH_SCALE=128 INIT_PERLIN_MIN=0 INIT_PERLIN_MAX=32 SPAWN_RIM_AREA=0";
  // With another key, the world is no known round, so its goal is energy, which is the quickest goal to rank.
  const flags = [...changes.split(" "), "BIOMEBASE_KEY=5", ...moreChanges].map((change) => `--set ${change}`);
  const keys = dfmapJson(`info ${preset} --world-radius ${radius} ${flags.join(" ")}`);
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(keys));
  dfmap("scan", `${name}.json`, "-o", `${name}.dfmap`);
}

/**
 * Writes empire.json for the map NAME.dfmap. The player owns two planets, and an opponent is attacking one of them.
 * Returns the places of that planet, and of a planet to take.
 */
export function smallEmpire(name) {
  const [home, attacked] = dfmapJson(`planets ${name}.dfmap --level 0 --type planet`);
  const [target, theirs] = dfmapJson(`planets ${name}.dfmap --level 1 --type planet`);
  const entry = ({ x, y, id }, owner) => ({ x, y, locationId: id, owner, energy: 60 });
  const [account, opponent, now] = ["0x1", "0x2", 1_700_000_000];
  const voyages = [
    { player: opponent, fromPlanet: theirs.id, toPlanet: attacked.id, energyArriving: 9000, arrivalTime: now + 500 },
  ];
  const planets = {
    myPlanets: [entry(home, account), entry(attacked, account)],
    otherPlanets: [entry(theirs, opponent)],
  };
  writeFileSync(
    join(folder, "empire.json"),
    JSON.stringify({ account, now, home: { x: home.x, y: home.y }, ...planets, voyages }),
  );
  return { target: [target.x, target.y], attacked: [attacked.x, attacked.y] };
}

/** Waits until the scan has stopped, and its homes are listed. */
export async function ranked(page) {
  await page.waitForSelector("#viewer:has(#scan:enabled) #homes[aria-busy=false]", { state: "attached" });
  await settled(page);
}

export async function openSite(t, fragment = "", options = {}) {
  const page = await watchedPage(t, site, options);
  await page.goto(site + fragment);
  await (fragment ? ranked(page) : page.waitForSelector("#start"));
  return page;
}

/** Opens a world from the start screen. */
export async function paste(page, text) {
  await page.fill("#pasted", text);
  await page.click("#paste [type=submit]");
  await ranked(page);
}

/** Waits until `action` has replaced the open explorer with a new one. */
export async function reopenedBy(page, action) {
  const old = await page.$("#viewer");
  await action();
  await page.waitForFunction((old) => !old.isConnected, old);
  await ranked(page);
}

/** Scans the whole of a small world. */
export async function scanAll(page) {
  await page.click("#scan");
  await ranked(page);
}

/** Opens a configuration from the tests' folder by pasting it, and hashes on `engine` if one is given. */
export async function pasteWorld(t, file, { engine, ...options } = {}) {
  const page = await openSite(t, "", options);
  await paste(page, readFileSync(join(folder, file), "utf8"));
  if (engine) {
    await page.click("#settings-section summary");
    await page.selectOption("#engine", engine);
    await reopenedBy(page, () => page.click("#settings [type=submit]"));
  }
  return page;
}

/** Drops files from the tests' folder on the page, all at once. */
export async function drop(page, ...names) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of files)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    names.map((name) => [name, readFileSync(join(folder, name), "base64")]),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Presses a button, and puts the file that it downloads into the tests' folder. */
export async function save(page, button, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await download.saveAs(join(folder, name));
  return readFileSync(join(folder, name));
}

/** Presses a button, and returns what it copies. */
export async function copiedBy(page, button) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.click(button);
  for (;;) {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    if (text || (await page.isVisible(".copy-by-hand"))) return text;
  }
}

/** Returns the place, score and link of each home that the page lists. */
export const listedHomes = (page) =>
  page.$$eval("#homes li", (rows) =>
    rows.map((row) => [
      row.querySelector(".place").textContent,
      Number(row.querySelector(".result").textContent.replace(/\D/g, "")),
      row.querySelector(".copy")?.title ?? null,
    ]),
  );

/** Returns the place, score and link of each home that `dfmap spawn` lists. */
export const commandsHomes = (flags) =>
  dfmapJson(`spawn ${flags}`).map(({ x, y, score, link }) => [`(${x}, ${y})`, score, link]);

/** The compressed bytes that a browser downloads for the explorer. It loads only one of the two WebAssembly modules. */
export function downloadSize() {
  const loaded = readdirSync(dist).filter((name) => !["dfmap-without-relaxed-simd.wasm", "plugin.js"].includes(name));
  return loaded.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0);
}

/** Returns a function that gives all the text that the page has since drawn on any canvas. */
export async function watchCanvasText(page) {
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.written.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  return () => page.evaluate(() => [...window.written].join("\n"));
}
