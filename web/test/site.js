// Serves the explorer that `npm run build` wrote, and drives it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";
import { dfmap, dfmapJson, folder, settled, watchedPage } from "./support.js";

export const dist = join(import.meta.dirname, "../dist");
const server = await context({});
export const site = `http://127.0.0.1:${(await server.serve({ servedir: dist, host: "127.0.0.1", port: 0 })).port}/`;
export const stopSite = () => server.dispose();

/** Writes NAME.json, a small world that a software GPU can scan, and NAME.dfmap, the command's map of it. */
export function smallWorld(name, preset, radius = 96) {
  const changes = "PLANET_RARITY=256 PERLIN_LENGTH_SCALE=128 INIT_PERLIN_MIN=0 INIT_PERLIN_MAX=32 SPAWN_RIM_AREA=0";
  const flags = changes.split(" ").map((change) => `--set ${change}`);
  const keys = dfmapJson(`info ${preset} --world-radius ${radius} ${flags.join(" ")}`);
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(keys));
  dfmap("scan", `${name}.json`, "-o", `${name}.dfmap`);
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

/** Opens a configuration from the tests' folder by pasting it, and hashes on `engine` if one is given. */
export async function pasteWorld(t, file, { engine, ...options } = {}) {
  const page = await openSite(t, "", options);
  await page.fill("#pasted", readFileSync(join(folder, file), "utf8"));
  await page.click("#paste .primary");
  await ranked(page);
  if (engine) {
    await page.click("#settings-section summary");
    await page.selectOption("#engine", engine);
    await Promise.all([page.waitForEvent("load"), page.click("#settings [type=submit]")]);
    await ranked(page);
  }
  return page;
}

/** Drops a file from the tests' folder on the page. */
export async function drop(page, name) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...readFileSync(join(folder, name))]],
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
