// The explorer's whole path, on WebGPU and on workers, against the command.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import {
  commandsHomes,
  copiedBy,
  downloadSize,
  drop,
  listedHomes,
  openSite,
  paste,
  pasteWorld,
  ranked,
  reopenedBy,
  save,
  scanAll,
  smallWorld,
  stopSite,
  watchCanvasText,
} from "./site.js";
import {
  cleanUp,
  dfmap,
  dfmapJson,
  fieldsOf,
  folder,
  launch,
  lookAt,
  settled,
  testData,
  warningsOf,
} from "./support.js";

const withGpu = await launch("--enable-unsafe-webgpu");
after(() => Promise.all([withGpu.close(), stopSite(), cleanUp()]));

smallWorld("mimc", "round5");
smallWorld("poseidon2", "aztec");
const commandsFile = (name) => dfmap("export", `${name}.dfmap`, "-o", "-");
const savedFile = async (page) => `${await save(page, "#save-map", "saved.json")}`;

for (const name of ["mimc", "poseidon2"]) {
  for (const [engine, device, kernel] of [
    ["webgpu", /WebGPU \(.*a software adapter\)/, "gpu-narrow"],
    ["workers", /\d+ Web Workers?/, "relaxed-simd"],
  ]) {
    test(`with ${name} on ${engine}, planets, links and ranks equal the command's`, async (t) => {
      const page = await pasteWorld(t, `${name}.json`, { using: withGpu, engine });
      await page.fill("#game-url", "https://game.example/play");
      assert.match(await page.textContent("#game-url-message"), /redirects an address that ends in \/play/);
      await page.fill("#game-url", "https://game.example/play/0x1");
      await scanAll(page);
      assert.match(await page.textContent("#rate"), device);
      assert.equal(await page.textContent("#fallback"), "");
      assert.equal(await savedFile(page), commandsFile(name));

      const homes = commandsHomes(`${name}.dfmap --url https://game.example/play/0x1`);
      assert.ok(homes.length > 3);
      assert.deepEqual(await listedHomes(page), homes);
      assert.equal(await copiedBy(page, ".copy"), homes[0][2]);

      const report = await copiedBy(page, "#report");
      assert.match(report, new RegExp(`Hash: ${name}.*\nKernel: ${kernel} on .*\nRate: [1-9][\\d,]* hashes`, "i"));
    });
  }
}

/** Runs in the page. Has the function whose text is given run in each new worker, or stops that if there is no text. */
function sabotageWorkers(sabotage) {
  globalThis.RealWorker ??= Worker;
  const urlOf = (script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const sabotaged = (url) => urlOf(`import "${urlOf(`(${sabotage})()`)}"; import "${url}";`);
  globalThis.Worker = new Proxy(RealWorker, {
    construct: (_, [url, options]) => new RealWorker(sabotage ? sabotaged(url) : url, options),
  });
}

const inEachWorker = (page, sabotage) => page.evaluate(sabotageWorkers, sabotage && `${sabotage}`);

function refuseRelaxedSimd() {
  WebAssembly.validate = () => false;
}

test("a browser without relaxed SIMD loads the other module, and gets the same planets and ranks", async (t) => {
  const page = await pasteWorld(t, "poseidon2.json", { engine: "workers" });
  await page.addInitScript(refuseRelaxedSimd);
  await page.addInitScript(sabotageWorkers, `${refuseRelaxedSimd}`);
  await Promise.all([page.waitForResponse("**/dfmap-without-relaxed-simd.wasm"), page.reload()]);
  await ranked(page);
  await scanAll(page);
  assert.match(await copiedBy(page, "#report"), /Kernel: simd128 on /);
  assert.equal(await savedFile(page), commandsFile("poseidon2"));
  assert.deepEqual(await listedHomes(page), commandsHomes("poseidon2.dfmap"));
});

// The first batch is the known answer, and the next four measure the latency.
function loseDeviceInSeventhBatch() {
  const { createCommandEncoder } = GPUDevice.prototype;
  let batches = 0;
  GPUDevice.prototype.createCommandEncoder = function () {
    if (++batches === 7) this.destroy();
    return createCommandEncoder.call(this);
  };
}

function skipSeventhBatch() {
  const { clearBuffer } = GPUCommandEncoder.prototype;
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  let batches = 0;
  GPUCommandEncoder.prototype.clearBuffer = function (buffer) {
    batches++;
    clearBuffer.call(this, buffer);
  };
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...grid) {
    if (batches !== 7) dispatchWorkgroups.apply(this, grid);
  };
}

for (const [name, sabotage, reason] of [
  ["a lost device", loseDeviceInSeventhBatch, /gpu-narrow on .* is dropped.*the device failed/],
  ["a batch that did not run", skipSeventhBatch, /is dropped.*\(wrong answer: it hashed 0 cells/],
]) {
  test(`after ${name}, workers finish the scan, and the page says so`, async (t) => {
    const page = await pasteWorld(t, "mimc.json", { using: withGpu, engine: "webgpu" });
    await inEachWorker(page, sabotage);
    await page.click("#scan");
    await page.waitForSelector("#scan-section[aria-busy=false]");
    assert.match(await page.textContent("#scan-problems"), reason);
    assert.match(await page.textContent("#rate"), /Web Worker/);
    assert.equal(await savedFile(page), commandsFile("mimc"));
  });
}

/** While `isCrashing` is set, each request claims to be longer than it is, which makes the Rust code panic. */
function makeCoreCrash() {
  const { instantiate } = WebAssembly;
  globalThis.isCrashing = !globalThis.document;
  WebAssembly.instantiate = async (...args) => {
    const { exports } = await instantiate(...args);
    return { exports: { ...exports, answer: (length) => exports.answer(globalThis.isCrashing ? 1e9 : length) } };
  };
}

test("the page says when its own core or a worker's core has crashed, and offers a reload", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  await page.addInitScript(makeCoreCrash);
  await inEachWorker(page, makeCoreCrash);
  assert.equal(await page.isVisible("#crash"), false);
  writeFileSync(join(folder, "no-chunks.json"), "[]");
  await drop(page, "no-chunks.json");
  await page.locator("#crash:visible", { hasText: /dfmap crashed.*panicked at/s }).waitFor();

  await Promise.all([page.waitForEvent("load"), page.click("#crash-reload")]);
  await ranked(page);
  assert.equal(await page.isVisible("#crash"), false);
  for (const isCrashing of [true, false]) {
    await page.evaluate((isCrashing) => Object.assign(globalThis, { isCrashing }).isCrashing, isCrashing);
    await page.fill("#game-url", `https://game.example/${isCrashing}`);
    // A core that has crashed is never called again, so the second request fails with the first one's error.
    assert.match(await page.textContent("#game-url-message"), /panicked at.*mid > len/s);
    assert.ok(await page.isVisible("#crash"));
  }
});

function passForRealGpu() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}

test("the GPU and the CPU's workers scan together", async (t) => {
  const page = await openSite(t, "#world=arena&workers=1", { using: withGpu });
  await inEachWorker(page, passForRealGpu);
  await page.click("#scan");
  await page.locator("#rate", { hasText: /hashes a second on WebGPU \(.*\) and 1 Web Worker/ }).waitFor();
  await page.click("#scan");
  await page.waitForSelector("#scan-section[aria-busy=false]");
  assert.equal(await page.textContent("#scan-problems"), "");
  await save(page, "#save-map", "together.json");
  assert.ok(dfmapJson("import together.dfmap together.json --world arena").planets > 0);
  assert.deepEqual(dfmapJson("verify together.dfmap").problems, []);
});

test("after a lost device, the page asks for the GPU again, and scans on it", async (t) => {
  const page = await openSite(t, "#world=arena&engine=webgpu&workers=1", { using: withGpu });
  await inEachWorker(page, loseDeviceInSeventhBatch);
  await page.click("#scan");
  await page.locator("#scan-problems", { hasText: /is dropped.*the device failed/ }).waitFor();
  await inEachWorker(page, null);
  await page.locator("#rate", { hasText: /hashes a second on WebGPU \(.*\) and 1 Web Worker/ }).waitFor();
  await page.click("#scan");
  await page.waitForSelector("#scan-section[aria-busy=false]");
  await save(page, "#save-map", "regained.json");
  assert.ok(dfmapJson("import regained.dfmap regained.json --world arena").planets > 0);
  assert.deepEqual(dfmapJson("verify regained.dfmap --rescan").problems, []);
});

function failInThirdBatch() {
  let batches = 0;
  addEventListener("message", (event) => {
    if (event.data.request.ask !== "cpuHash" || ++batches < 3) return;
    event.stopImmediatePropagation();
    throw new Error("it ran out of luck");
  });
}

test("when every worker fails, the scan stops and says why, and Scan starts new workers", async (t) => {
  const page = await pasteWorld(t, "mimc.json", { engine: "workers" });
  await inEachWorker(page, failInThirdBatch);
  await page.click("#scan");
  await page.locator("#scan-problems", { hasText: /is dropped.*ran out of luck.*every worker failed/ }).waitFor();
  await inEachWorker(page, null);
  await scanAll(page);
  assert.equal(await savedFile(page), commandsFile("mimc"));
});

test("with no GPU, a preset leads to a ranked link; the scan pauses, and survives a reload", async (t) => {
  const page = await openSite(t, "#world=arena");
  assert.match(await page.textContent("#legend"), /nebula.*spawn band/);
  await page.click("#scan");
  await page.waitForSelector(".copy");
  assert.match(await page.textContent("#fallback"), /Web Workers do the hashing, since .*WebGPU/);
  const planets = async () => Number((await page.textContent("#facts")).match(/([\d,]+) planets/)[1].replace(",", ""));

  const before = await planets();
  await page.reload();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.waitForSelector("#scan-section[aria-busy=false]");
  const paused = await planets();
  assert.ok(paused >= before && before > 0);
  await page.reload();
  await page.waitForSelector("#scan:enabled");
  assert.deepEqual([await planets(), await page.textContent("#scan")], [paused, "Scan"]);

  await save(page, "#save-map", "arena.json");
  assert.equal(dfmapJson("import arena.dfmap arena.json --world arena").planets, paused);
  assert.deepEqual(dfmapJson("verify arena.dfmap").problems, []);
});

test("the scan can be aimed at the view", async (t) => {
  const page = await openSite(t, "#world=arena");
  await lookAt(page, 3000, -3000, 2);
  await page.click("#scan-view");
  await page.getByText("The view is scanned").waitFor();
  const { width, height } = await page.locator("#map").boundingBox();
  const [x, y] = [width / 4, height / 4];
  const rect = [Math.floor(3000 - x), Math.floor(-3000 - y), Math.ceil(3000 + x), Math.ceil(-3000 + y)];
  dfmap("scan", "arena", "--rect", `${rect}`, "-o", "view.dfmap");
  assert.equal(await savedFile(page), commandsFile("view"));
});

test("a dropped map is checked and merged, ranked for any goal, pictured, and forgotten", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  const chunks = JSON.parse(commandsFile("mimc"));
  const told = async (name, contents, pattern) => {
    writeFileSync(join(folder, name), contents);
    await drop(page, name);
    await page.locator("#files-message", { hasText: pattern }).waitFor();
  };
  const forged = structuredClone(chunks);
  forged.find((chunk) => chunk.planetLocations.length > 0).planetLocations[0].hash = "0".repeat(64);
  await told("forged.json", JSON.stringify(forged), /forged\.json: the planet at .* is forged/);
  await told("other.json", commandsFile("poseidon2"), /other\.json: it is from another universe.*Poseidon2/);
  await told("cut.json", commandsFile("mimc").slice(0, 900), /cut\.json: .*Nothing was imported/);
  await told("map.dfmap", readFileSync(join(folder, "mimc.dfmap")), /dfmap export/);
  assert.match(await page.textContent("#facts"), /terrain only/);

  await told("<b>half.json", JSON.stringify(chunks.slice(0, 9)), /Checked <b>half\.json, and added [1-9]/);
  await scanAll(page);
  assert.equal(await savedFile(page), commandsFile("mimc"));

  const goals = await page.$$eval("#goal option", (options) => options.map((option) => option.value));
  assert.deepEqual(goals, ["points", "energy", "silver", "artifacts", "center"]);
  await page.selectOption("#goal", "points");
  await ranked(page);
  assert.deepEqual(await listedHomes(page), commandsHomes("mimc.dfmap --for points"));
  assert.equal((await fieldsOf(page)).for, "points");

  const png = await save(page, "#save-picture", "saved.png");
  assert.equal(`${png.subarray(1, 4)}`, "PNG");
  assert.ok(png.readUInt32BE(16) > (await page.locator("#map").boundingBox()).width && png.length > 20_000);

  await page.click("#settings-section summary");
  page.once("dialog", (dialog) => dialog.accept());
  await reopenedBy(page, () => page.click("#forget"));
  assert.match(await page.textContent("#facts"), /terrain only/);
});

/** The first sentence of the warning that the command gives. */
const commandsWarning = (line) => warningsOf(line).match(/^warning: (.*?)(\. |: try|$)/m)[1];

test("a map that reaches beyond the radius gets the command's warning, and one click applies the radius", async (t) => {
  const world = JSON.parse(readFileSync(join(folder, "mimc.json"), "utf8"));
  writeFileSync(join(folder, "growing.json"), JSON.stringify({ ...world, WORLD_RADIUS_LOCKED: false }));
  dfmap("scan", "growing.json", "--rect", "512,0,576,64", "--world-radius", "1000", "-o", "far.dfmap");
  writeFileSync(join(folder, "far.json"), commandsFile("far"));
  dfmap("import", "grown.dfmap", "far.json", "--world", "growing.json");
  const warning = commandsWarning("spawn grown.dfmap");
  assert.match(warning, /beyond the world's radius of 96/);

  const page = await pasteWorld(t, "growing.json");
  assert.ok(await page.isHidden("#use-radius"));
  await drop(page, "far.json");
  await page.locator("#scan-problems", { hasText: warning }).waitFor();
  await page.reload();
  await page.locator("#scan-problems", { hasText: warning }).waitFor();
  await reopenedBy(page, () => page.getByRole("button", { name: "Use a radius of 513" }).click());
  assert.match(await page.textContent("#facts"), /radius 513/);
  assert.equal(await page.textContent("#scan-problems"), "");
});

test("a file that adds planets but no area is ranked again", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  const [best] = dfmapJson("spawn mimc.dfmap --top 1");
  const chunks = JSON.parse(commandsFile("mimc"));
  for (const chunk of chunks)
    chunk.planetLocations = chunk.planetLocations.filter(({ coords }) => coords.x !== best.x || coords.y !== best.y);
  for (const [name, text] of [
    ["all-but-one.json", JSON.stringify(chunks)],
    ["all.json", commandsFile("mimc")],
  ]) {
    writeFileSync(join(folder, name), text);
    await drop(page, name);
    await page.locator("#files-message", { hasText: `Checked ${name}` }).waitFor();
    await ranked(page);
  }
  assert.deepEqual(await listedHomes(page), commandsHomes("mimc.dfmap"));
  assert.equal(await page.textContent("#ranking-warnings"), "");
});

test("a goal for which no home scores gets the command's warning", async (t) => {
  // With only planets of level 0, there is no foundry.
  const world = JSON.parse(readFileSync(join(folder, "mimc.json"), "utf8"));
  writeFileSync(join(folder, "barren.json"), JSON.stringify({ ...world, MAX_NATURAL_PLANET_LEVEL: 0 }));
  dfmap("scan", "barren.json", "-o", "barren.dfmap");
  const page = await pasteWorld(t, "barren.json");
  await page.selectOption("#goal", "artifacts");
  await scanAll(page);
  const warning = commandsWarning("spawn barren.dfmap --for artifacts");
  assert.equal(await page.textContent("#ranking-warnings"), `${warning}. Choose another goal under "Play for".`);
});

test("a configuration is read in the command's forms, with its warnings and errors", async (t) => {
  const page = await openSite(t);
  const line = readFileSync(join(testData, "../../src/game/config/console_line.txt"), "utf8").trim();
  assert.equal(await copiedBy(page, "#copy-line"), line);

  const toml = readFileSync(join(testData, "dense.toml"), "utf8").replaceAll("\n", "\r\n");
  for (const [name, text] of [
    ["scale.toml", toml.replace("SCALE = 128", "SCALE = 100")],
    ["cut.json", '{"PLANETHASH_KEY": 1,'],
  ]) {
    writeFileSync(join(folder, name), text);
    await drop(page, name);
    const message = await page.locator("#start-message", { hasText: name }).textContent();
    assert.throws(
      () => dfmap("info", name),
      (error) => error.stderr.includes(message),
    );
  }
  await page.fill("#pasted", `0x${"1".repeat(40)}`);
  await page.click("#paste [type=submit]");
  await page.getByText("needs an Ethereum node").waitFor();

  writeFileSync(join(folder, "lobby.toml"), Buffer.from(`\ufeff${toml}DISABLE_ZK_CHECKS = true`, "utf16le"));
  await drop(page, "lobby.toml");
  await ranked(page);
  assert.equal(await page.textContent("#title"), "lobby");
  assert.match(await page.textContent("#notices"), /DISABLE_ZK_CHECKS is true/);

  await page.click("#settings-section summary");
  await page.fill("#radius", "wide");
  await page.press("#radius", "Enter");
  await page.locator("#settings-message", { hasText: `"wide" cannot be today's radius` }).waitFor();
  await page.fill("#radius", "1,200");
  await page.press("#radius", "Enter");
  await page.locator("#facts", { hasText: "radius 1,200" }).waitFor();

  await page.click("#other-world");
  await page.locator("#saved-worlds", { hasText: "lobby" }).waitFor();
  await page.evaluate(() => location.assign("#world=nowhere"));
  await page.getByText('No preset is called "nowhere"').waitFor();
  assert.ok(await page.isVisible("#saved-worlds a"));
});

test("the start page says what was given in place of keys", async (t) => {
  const page = await openSite(t);
  const says = (hasText) => page.locator("#start-message", { hasText }).waitFor();
  for (const [text, message] of [
    [await page.textContent("#console-line"), "it holds the console line itself"],
    ["Round6", 'no preset is called "Round6". Did you mean round5?'],
  ]) {
    await page.fill("#pasted", text);
    await page.click("#paste [type=submit]");
    await says(message);
  }
  for (const [name, length] of Object.entries({ "whole.json": Infinity, "short.json": 900 })) {
    writeFileSync(join(folder, name), commandsFile("mimc").slice(0, length));
    await drop(page, name);
    await says(new RegExp(`${name}: .*Open the map's world first`));
  }
});

test("two lobbies of one universe are saved apart and described, and share their scan", async (t) => {
  const first = readFileSync(join(testData, "race.toml"), "utf8");
  const second = first.replace("MIN = 1600", "MIN = 1700").replace("x = 1200", "x = 1100");
  const page = await openSite(t);
  await paste(page, first);
  await page.selectOption("#goal", "energy");
  await page.fill("#game-url", "https://game.example/first");
  await lookAt(page, 0, 0, 8);
  await page.click("#scan-view");
  await page.getByText("The view is scanned").waitFor();
  const scanned = await savedFile(page);
  for (const text of [`# The same again.\n${first}`, second]) {
    await page.click("#other-world");
    await paste(page, text);
  }
  assert.equal(await page.inputValue("#game-url"), "");
  assert.equal(await savedFile(page), scanned);

  await page.click("#other-world");
  await page.locator("#saved-worlds a", { hasText: /radius 1,700 · target \(1100, 0\)/ }).waitFor();
  assert.equal(await page.locator("#saved-worlds a").count(), 2);
  await page.locator("#saved-worlds a", { hasText: /radius 1,600 · target \(1200, 0\)/ }).click();
  await page.locator("#facts", { hasText: "radius 1,600" }).waitFor();
});

test("on an open world, a faulty configuration gets the command's error, and a faulty map the importer's", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  const toml = readFileSync(join(testData, "race.toml"), "utf8");
  for (const [name, text, command] of [
    ["keyless.toml", toml.replace(/^SPACETYPE_KEY.*/m, ""), "info"],
    ["unclosed.json", '{"PLANETHASH_KEY": 1,', "info"],
    ["unfinished.json", commandsFile("mimc").slice(0, 900), "import mimc.dfmap"],
    ["shapeless.json", '{"chunks": 5}', "import mimc.dfmap"],
  ]) {
    writeFileSync(join(folder, name), text);
    await drop(page, name);
    const message = await page.locator("#files-message", { hasText: `${name}: ` }).textContent();
    assert.throws(
      () => dfmap(...command.split(" "), name),
      (error) => error.stderr.includes(message),
    );
  }
});

test("a PNG of a pasted world keeps its keys secret", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  const writtenText = await watchCanvasText(page);
  await save(page, "#save-picture", "secret.png");
  const written = await writtenText();
  // Neither the keys nor the digest in the world's name may be in a picture, which is made to be shared.
  assert.match(written, /^A game with \w+ rules$/m);
  assert.match(written, /^Dark Forest, \w+ rules · radius/m);
  assert.doesNotMatch(written, /keys|world-[0-9a-f]{8}/);
});

test("a world file's address makes the links whole, and its touched planets are not listed", async (t) => {
  const gameUrl = `https://game.example/play/0x${"1".repeat(40)}`;
  const [best] = dfmapJson("spawn mimc.dfmap --top 1");
  const world = JSON.parse(readFileSync(join(folder, "mimc.json"), "utf8"));
  writeFileSync(join(folder, "live.json"), JSON.stringify({ ...world, gameUrl, touchedIds: [best.id] }));
  const page = await pasteWorld(t, "live.json");
  await page.click("#scan");
  await page.waitForSelector(".copy");
  await ranked(page);
  const links = await page.$$eval(".copy", (buttons) => buttons.map((button) => button.title));
  assert.ok(links.length > 0 && links.every((link) => link.startsWith(`${gameUrl}?searchCenter=`)), `${links}`);
  assert.ok(!links.includes(gameUrl + best.link));
});

test("a PNG waits for the terrain and its legend, explains its scores, and is saved during a scan", async (t) => {
  const page = await openSite(t, "#world=arena", { viewport: { width: 800, height: 500 } });
  const saving = page.waitForEvent("download");
  await page.evaluate(() => {
    for (const part of ["input[value=biome]", "#save-picture"]) document.querySelector(part).click();
  });
  const atOnce = readFileSync(await (await saving).path());
  await settled(page);
  assert.ok(atOnce.equals(await save(page, "#save-picture", "settled.png")));

  const writtenText = await watchCanvasText(page);
  await page.click("#scan");
  await page.waitForSelector(".copy");
  await save(page, "#save-picture", "scanning.png");
  assert.equal(await page.textContent("#scan"), "Pause");
  const written = await writtenText();
  assert.match(written, /^The score is the energy held after 2h/m);
  assert.match(written, /^Dark Forest, arena rules · keys 115, 69, 117/m);
  assert.equal(/^\* Planets that are not yet scanned/m.test(written), /energy\*$/m.test(written));
});

test("a new ranking keeps the box for copying by hand, and the focus", async (t) => {
  const page = await pasteWorld(t, "mimc.json");
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  const chunks = JSON.parse(commandsFile("mimc"));
  const rankFirst = async (count) => {
    const before = await page.$("#homes li");
    writeFileSync(join(folder, `first-${count}.json`), JSON.stringify(chunks.slice(0, count)));
    await drop(page, `first-${count}.json`);
    await page.waitForFunction((row) => !row?.isConnected && document.querySelector(".copy"), before);
    await ranked(page);
  };
  const focus = () =>
    page.evaluate(() => {
      const { className, value, selectionStart, selectionEnd } = document.activeElement;
      const place = document.activeElement.closest("li")?.querySelector(".place").textContent;
      return [place, className || value?.slice(selectionStart, selectionEnd)];
    });
  await rankFirst(chunks.length - 2);
  const [place, , link] = (await listedHomes(page)).at(-1);
  await page.locator(".copy").last().click();
  await rankFirst(chunks.length - 1);
  assert.deepEqual(await focus(), [place, link]);

  await page.keyboard.press("Shift+Tab");
  await rankFirst(chunks.length);
  assert.deepEqual(await focus(), [place, "copy"]);
  assert.equal(await page.inputValue(".copy-by-hand textarea"), link);
});

test("a browser downloads under 2 MB, compressed", () => {
  assert.ok(downloadSize() < 2e6);
});
