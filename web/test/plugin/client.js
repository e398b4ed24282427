// A stand-in for the game's client: its `df` and `ui`, its Plugins pane and its canvas. The page asks the test for
// hashes and for transactions, and the test tells the page how the game stands.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { watchedPage } from "../support.js";

/** Serves on a port of its own. The plugin's server and the game's server thus have different origins. */
async function serve(type, body) {
  const headers = { "content-type": type, "access-control-allow-origin": "*" };
  const server = createServer((_, response) => response.writeHead(200, headers).end(body));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const pluginServer = await serve("text/javascript", readFileSync(join(import.meta.dirname, "../../dist/plugin.js")));
const gameServer = await serve("text/html", '<canvas width="600" height="500"></canvas><div id="pane"></div>');
const pluginUrl = `${pluginServer}/plugin.js`;

/** Runs in the page. */
function installClient({ constants, account, placed }) {
  const nobody = `0x${"0".repeat(40)}`;
  const client = {
    /** The test replaces this. `planets` has every touched planet, by id. */
    state: { planets: {}, voyages: [], now: 0, home: undefined },
    chunks: [],
    places: new Map(placed.map((planet) => [planet.locationId, planet.coords])),
    transactions: [],
    selected: undefined,
    workers: new Set(),
    forbiddenCalls: [],
  };
  const planetOf = (locationId) => {
    const [coords, touched] = [client.places.get(locationId), client.state.planets[locationId]];
    const roles = placed.find((planet) => planet.locationId === locationId);
    if (!coords && !touched) return undefined;
    const location = coords && { coords, hash: locationId };
    return { owner: nobody, ...roles, ...touched, locationId, location, isInContract: !!touched };
  };
  const allPlanets = () => [...new Set([...client.places.keys(), ...Object.keys(client.state.planets)])].map(planetOf);
  const transaction =
    (name) =>
    async (...args) => {
      client.transactions.push([name, ...args]);
      const confirmedPromise = transact(
        name,
        args.map((arg) => client.places.get(arg) ?? arg),
      );
      return { submittedPromise: Promise.resolve(), confirmedPromise };
    };
  const forbidden = (name) => [name, () => client.forbiddenCalls.push(name)];

  Date.now = () => 1000 * client.state.now;
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      client.workers.add(super(...args));
    }
    terminate() {
      client.workers.delete(this);
      super.terminate();
    }
  };
  globalThis.client = client;
  globalThis.df = {
    getContractConstants: () => constants,
    getWorldRadius: () => constants.WORLD_RADIUS_MIN,
    locationBigIntFromCoords: async ({ x, y }) => BigInt(await hashAt([x, y])),
    spaceTypePerlin: ({ x, y }) => perlinAt([x, y]),
    getGameObjects: () => ({ touchedPlanetIds: new Set(Object.keys(client.state.planets)) }),
    getRevealedLocations: () => new Map(placed.map(({ locationId }) => [locationId, planetOf(locationId).location])),
    getExploredChunks: () => client.chunks.values(),
    async bulkAddNewChunks(chunks) {
      client.chunks.push(...chunks);
      const planets = chunks.flatMap((chunk) => chunk.planetLocations);
      for (const { hash, coords } of planets) client.places.set(hash, coords);
      // The real client takes in about 10,000 planets a second, and blocks the page meanwhile.
      for (const end = performance.now() + planets.length / 10; performance.now() < end; );
    },
    getAccount: () => account,
    getHomeCoords: () => client.state.home,
    getPlanetWithId: planetOf,
    getAllPlanets: allPlanets,
    getMyPlanets: () =>
      Object.keys(client.state.planets)
        .map(planetOf)
        .filter(({ owner }) => owner === account),
    getAllVoyages: () => client.state.voyages,
    getPlayerSpaceJunk: () => client.state.junk,
    getPaused: () => false,
    ...Object.fromEntries(
      ["move", "upgrade", "withdrawSilver", "claimVictory"].map((name) => [name, transaction(name)]),
    ),
    ...Object.fromEntries(["getPrivateKey", "stopExplore", "startExplore"].map(forbidden)),
  };
  // The whole world fits on the canvas.
  const scale = 250 / constants.WORLD_RADIUS_MIN;
  const viewport = {
    worldToCanvasCoords: ({ x, y }) => ({ x: 300 + x * scale, y: 250 - y * scale }),
    worldToCanvasDist: (distance) => distance * scale,
  };
  globalThis.ui = { getViewport: () => viewport, getSelectedPlanet: () => planetOf(client.selected) };
}

/**
 * Opens the stand-in's page. `universe` gives ids and terrain, and `transact(name, args)` mines a transaction, in whose
 * arguments each planet's id has been replaced by its place.
 */
export async function openClient(t, { universe, transact, address = "0x1", ...setup }) {
  const page = await watchedPage(t, "http://127.0.0.1:", { viewport: { width: 1000, height: 900 } });
  page.requests = [];
  page.context().on("request", (request) => request.url().startsWith("blob:") || page.requests.push(request.url()));
  await page.exposeFunction("hashAt", (at) => `${universe.id(at)}`);
  await page.exposeFunction("perlinAt", (at) => universe.perlin(at));
  await page.exposeFunction("transact", transact ?? (() => {}));
  await page.goto(`${gameServer}/play/${address}`);
  await page.evaluate(installClient, { placed: [], ...setup });
  return page;
}

/** Runs the plugin as the Plugins pane does, from the one line that a player pastes there. */
export async function runPlugin(page) {
  await page.evaluate(async (line) => {
    const { default: Plugin } = await import(URL.createObjectURL(new Blob([line], { type: "text/javascript" })));
    client.plugin = new Plugin();
    await client.plugin.render(document.getElementById("pane"));
  }, `export { default } from "${pluginUrl}";`);
  await page.waitForSelector("#loading", { state: "hidden" });
}

export const runHomeLine = (page) => page.evaluate(`import("${pluginUrl}").then((dfmap) => dfmap.chooseHome())`);

/** Has the plugin draw one frame, and counts the pixels of a colour. Without a colour, counts all that are drawn. */
export const drawnPixels = (page, rgb) =>
  page.evaluate((rgb) => {
    const context = document.querySelector("canvas").getContext("2d", { willReadFrequently: true });
    context.clearRect(0, 0, 600, 500);
    client.plugin.draw(context);
    const pixels = new DataView(context.getImageData(0, 0, 600, 500).data.buffer);
    let count = 0;
    for (let at = 0; at < pixels.byteLength; at += 4)
      if (rgb === undefined ? pixels.getUint32(at) !== 0 : pixels.getUint32(at) >>> 8 === rgb) count++;
    return count;
  }, rgb);
