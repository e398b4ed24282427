// Runs the binary and headless Chromium. DFMAP and CHROMIUM say where they are.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const binary = process.env.DFMAP ?? fileURLToPath(new URL("../../target/debug/dfmap", import.meta.url));
export const testData = fileURLToPath(new URL("../../tests/data/", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "dfmap-"));

/** @type {(...args: string[]) => string} */
export const dfmap = (...args) =>
  execFileSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
export const launch = (...args) =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args });
export const browser = await launch();

export async function cleanUp() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/** Waits until the page has drawn all of its view. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector("#map[aria-busy=false]");
}

/** Writes many.html, a page of half a million planets. */
export function renderMany() {
  dfmap("scan", "arena", "--set", "PLANET_RARITY=16", "--world-radius", "1600", "-o", "many.dfmap");
  dfmap("render", "many.dfmap", "-o", "many.html", "--top", "0");
}
