// Both pages in Firefox. Playwright needs its own build of Firefox, so Puppeteer drives the installed Firefox instead.
// The variable FIREFOX gives its path.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import puppeteer from "puppeteer-core";
import { commandsHomes, listedHomes, site, smallEmpire, smallWorld, stopSite } from "./site.js";
import { cleanUp, dfmap, dfmapJson, fileUrl, folder, onPath } from "./support.js";

const executablePath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
const firefox = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
after(() => Promise.all([firefox.close(), stopSite(), cleanUp()]));

smallWorld("small", "round5");
const homes = commandsHomes("small.dfmap");

async function open(t, url) {
  const page = await firefox.newPage();
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

/** Checks that the page lists the same homes as the command, and that choosing a home plays its opening. */
async function checkHomes(page) {
  assert.deepEqual(await listedHomes(page), homes);
  await page.locator(".choose").click();
  await page.waitForSelector("#viewer:has(.chosen):has(#steps li) #map[aria-busy=false]");
  assert.match(await page.$eval("#viewer", (viewer) => viewer.textContent), /\d+ owned.*\d+ planets shown/s);
}

test("the page lists its homes", async (t) => {
  dfmap("render", "small.dfmap", "-o", "small.html");
  await checkHomes(await open(t, fileUrl("small.html")));
});

test("the explorer scans, ranks and plans a route as the command does, and keeps its world", async (t) => {
  const page = await open(t, site);
  await page.waitForSelector("#start:not([hidden])");
  const keys = readFileSync(join(folder, "small.json"), "utf8");
  await page.$eval("#pasted", (field, text) => field.setRangeText(text), keys);
  await page.locator("#paste [type=submit]").click();
  await page.locator("#scan:enabled").click();
  await page.waitForSelector("#homes[aria-busy=false] .copy");
  await checkHomes(page);

  const { target } = smallEmpire("small");
  await (await page.$("#file")).uploadFile(join(folder, "empire.json"));
  await page.waitForSelector("#threats li");
  await page.type("#where", `${target}\n`);
  await page.waitForSelector("#empire[aria-busy=false]");
  const { seconds } = dfmapJson(`route small.dfmap --mine empire.json --to ${target}`);
  assert.equal(await page.$eval("#time", (slider) => slider.max), `${seconds}`);

  await page.goto(site);
  await page.locator("#saved-worlds a").click();
  await page.waitForSelector("#homes[aria-busy=false] .copy");
  assert.deepEqual(await listedHomes(page), homes);
});
