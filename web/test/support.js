// Runs the binary and headless Chromium. DFMAP and CHROMIUM say where they are.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// The binary runs in another folder, so its path must be absolute.
export const binary = resolve(process.env.DFMAP ?? fileURLToPath(new URL("../../target/debug/dfmap", import.meta.url)));
export const testData = fileURLToPath(new URL("../../tests/data/", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "dfmap-"));
export const LARGE_WINDOW = { viewport: { width: 1172, height: 800 } };
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

/** @type {(...args: string[]) => string} */
export const dfmap = (...args) =>
  execFileSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

/** @type {(words: string) => any} */
export const dfmapJson = (words) => JSON.parse(dfmap(...words.split(" "), "--format", "json"));

/** @type {(words: string) => string} What a command writes on standard error. */
export const warningsOf = (words) => spawnSync(binary, words.split(" "), { cwd: folder, encoding: "utf8" }).stderr;

/** @type {(name: string) => string | undefined} */
export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);

// The full Chromium loads its own toolbar for every new context, even when it is headless. That costs over a second
// of CPU time in each test, so the headless shell is preferred.
const executablePath = process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium");
export const launch = (...args) => chromium.launch({ executablePath, args });
export const browser = await launch();

export async function cleanUp() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/** @type {(file: string) => string} */
export const fileUrl = (file) => pathToFileURL(join(folder, file)).href;

/** Waits until the page has drawn all of its view. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector("#map[aria-busy=false]");
}

/** Opens a tab, and fails the test if that logs an error or asks for an address that does not start with `base`. */
export async function watchedPage(t, base, { using = browser, ...options } = {}) {
  const context = await using.newContext({
    // Computing the terrain is most of the cost of opening a page, so this is about the smallest desktop layout.
    viewport: { width: 920, height: 520 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(Number(process.env.DFMAP_TEST_TIMEOUT ?? 120_000));
  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("weberror", (event) => problems.push(event.error().message));
  context.on(
    "request",
    (request) =>
      request
        .url()
        .replace(/^blob:/, "")
        .startsWith(base) || problems.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return context.newPage();
}

/** Opens a page that `dfmap render` wrote. */
export async function openPage(t, file, fragment = "", options = {}) {
  const page = await watchedPage(t, fileUrl(file), options);
  await page.goto(fileUrl(file) + fragment);
  await settled(page);
  return page;
}

/** The fields of the address, once it has caught up with the view. */
export async function fieldsOf(page) {
  await settled(page);
  // The page writes its address from a shorter timer, which therefore fires first.
  const fragment = await page.evaluate(() => new Promise((done) => setTimeout(() => done(location.hash), 150)));
  return Object.fromEntries(new URLSearchParams(fragment.slice(1)));
}

/** The place and the zoom in the address. */
export async function viewOf(page) {
  const { x, y, zoom } = await fieldsOf(page);
  return { x: Number(x), y: Number(y), zoom: Number(zoom) };
}

/** Moves the view by the address, and keeps its other fields. Returns where a cell then is in the window. */
export async function lookAt(page, x, y, zoom) {
  const fields = new URLSearchParams({ ...(await fieldsOf(page)), x, y, zoom });
  await page.evaluate((fragment) => location.assign(`#${fragment}`), `${fields}`);
  await settled(page);
  const box = await page.locator("#map").boundingBox();
  return (cell) => [
    box.x + box.width / 2 + (cell.x + 0.5 - x) * zoom,
    box.y + box.height / 2 - (cell.y + 0.5 - y) * zoom,
  ];
}

export async function goTo(page, text) {
  await page.fill("#where", text);
  await page.press("#where", "Enter");
  await settled(page);
}

export async function shownCount(page) {
  await settled(page);
  return Number((await page.textContent("#detail")).split(" ")[0].replace(",", ""));
}

/** Writes many.html, a page of half a million planets. */
export function renderMany() {
  dfmap("scan", "arena", "--set", "PLANET_RARITY=16", "--world-radius", "1600", "-o", "many.dfmap");
  dfmap("render", "many.dfmap", "-o", "many.html", "--top", "0");
}
