// The remote explorer, called as the game's plugin calls it: from a page on another origin.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import test, { after } from "node:test";
import { binary, browser, cleanUp } from "./support.js";

after(cleanUp);

async function start(t, ...flags) {
  const server = spawn(binary, ["serve", "--rules", "official", "--port", "0", "--kernel", "cpu", ...flags]);
  t.after(() => server.kill("SIGKILL"));
  let said = "";
  while (!said.includes("/mine")) said += await once(server.stderr, "data");
  return said.match(/http:\S+/)[0];
}

test("the game's page can mine and read an error, and a page from another site cannot", async (t) => {
  const site = createServer((_, response) => response.end("<title>game</title>")).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const [origin, page] = [`http://localhost:${site.address().port}`, await browser.newPage()];
  await page.goto(origin);
  const mine = (url, sideLength) =>
    page.evaluate(
      async ([url, sideLength]) => {
        const body = JSON.stringify({
          chunkFootprint: { bottomLeft: { x: 0, y: 0 }, sideLength },
          planetRarity: 16384,
          planetHashKey: 8,
        });
        return (await fetch(url, { method: "POST", body, headers: { "Content-Type": "application/json" } })).json();
      },
      [url, sideLength],
    );

  for (const url of [await start(t), await start(t, "--allow-origin", origin)]) {
    const hash = "243586509754089793444036766672578053539607441572992882184488791828676079";
    assert.deepEqual(
      (await mine(url, 256)).planetLocations.find((planet) => planet.coords.x === 216),
      { coords: { x: 216, y: 158 }, hash },
    );
    assert.match((await mine(url, -1)).error, /sideLength/);
  }
  await assert.rejects(mine(await start(t, "--allow-origin", "https://game.example"), 16), /Failed to fetch/);

  // The same site under another name is another origin, and the server keeps to the first that asked.
  const url = await start(t);
  assert.equal((await mine(url, 16)).chunkFootprint.sideLength, 16);
  await page.goto(origin.replace("localhost", "127.0.0.1"));
  await assert.rejects(mine(url, 16), /Failed to fetch/);
  await page.goto(origin);
  assert.equal((await mine(url, 32)).chunkFootprint.sideLength, 32);
  await page.close();
});
