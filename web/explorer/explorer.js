// One world, open in the explorer: the viewer, with the controls that scan and rank.

/** @import { Aim, Coord, Rect, Welcome } from "../generated/types.js" */
/** @import { Core } from "../runtime/core.js" */
/** @import { Program, Source } from "../runtime/remote.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Worlds } from "./worlds.js" */
import { Workers } from "../runtime/remote.js";
import { Scan, workerCount } from "../runtime/scan.js";
import { pageAddress, readFields } from "../viewer/address.js";
import { copy, withCommas } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { showCrash } from "./crash.js";
import { Empire } from "./empire.js";
import { watchFileButtons } from "./files.js";
import { watchHostTools } from "./hosting.js";
import { LiveMap } from "./live-map.js";
import { byId, onClick, setParagraphs, setText } from "./page.js";
import { Ranking } from "./ranking.js";
import { Settings } from "./settings.js";

const NOT_SAVING = 'This browser does not let the page save anything. To keep a scan, press "Save map file".';
const OTHER_TAB = "Another tab is scanning this world, and its planets appear here too. To scan here, pause that tab.";

/**
 * @typedef {object} ExplorerSetup
 * @property {Program} program
 * @property {Core} core The page's own core, in which the world is already open.
 * @property {Welcome} welcome
 * @property {Worlds} worlds
 * @property {string} name The name under which the world is saved.
 * @property {Entry} entry
 * @property {Source} source
 * @property {() => Promise<void>} reopen Closes this explorer, and opens what the address names.
 * @property {(source: Source) => Promise<void>} choose Saves and opens another world.
 */

/** @typedef {{view?: Rect}} Area Without a view, a scan spreads from the spawn area. */

export class Explorer {
  /** @param {ExplorerSetup} setup */
  constructor(setup) {
    const { core, source, worlds, entry } = setup;
    this.setup = setup;
    this.workers = new Workers(setup.program, showCrash);
    this.startWorker = () => this.workers.start(source);
    const { value: description } = core.ask({ ask: "describe" });
    this.description = description;
    /** Whether the address pointed at a place when it was opened, as an address that someone has shared does. */
    this.wasSentToAPlace = ["zoom", "planet", "home"].some((field) => readFields().has(field));
    byId("window", HTMLElement).hidden = false;
    this.viewer = new Viewer(
      byId("window", HTMLElement),
      description.world,
      (noise, x, y, scale) => core.ask({ ask: "gradient", noise, x, y, scale }).value,
      pageAddress,
    );
    for (const { dataset, content } of document.querySelectorAll("template"))
      this.viewer.fillSlot(dataset.slot ?? "", content.cloneNode(true));
    this.setTitle(entry.title);
    this.viewer.setNotices([...description.warnings, ...(worlds.canSave ? [] : [NOT_SAVING])]);

    const changed = () => this.update();
    this.map = new LiveMap(this, changed);
    this.scan = new Scan({
      map: this.map.remote,
      startWorker: this.startWorker,
      engine: readFields().get("engine") ?? "",
      workers: workerCount(Number(readFields().get("workers"))),
      found: (piece) => this.map.add(piece),
      changed,
    });
    /** @type {Area} */
    this.area = {};
    this.isStartingScan = false;
    this.isOtherTabScanning = false;
    this.ranking = new Ranking(this);
    this.empire = new Empire(this);
    this.settings = new Settings(this);
    this.settings.read();
    watchFileButtons(this);
    watchHostTools(this);
    onClick("rename", async () => this.setTitle((await worlds.rename(setup.name, this.title)) ?? this.title));
    this.viewer.addEventListener("change", changed);
    this.restored = this.resume();
  }

  get title() {
    return byId("title", HTMLElement).textContent;
  }

  /** @type {(title: string) => void} */
  setTitle(title) {
    setText("title", title);
    document.title = `${title} · dfmap`;
  }

  /** Saves everything that has been found, and removes the explorer from the page. */
  async close() {
    if (this.viewer.isDestroyed) return;
    this.scan.pause();
    this.rememberScan(null);
    this.ranking.ranker.stop();
    this.viewer.destroy();
    byId("window", HTMLElement).hidden = true;
    await this.map.close();
    this.workers.close();
  }

  /** @type {(...texts: string[]) => void} Says what became of a file. */
  tell(...texts) {
    if (this.viewer.isDestroyed) return;
    setParagraphs("files-message", texts);
    byId("files-section", HTMLDetailsElement).open = true;
    byId("files-message", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /** The key under which a tab remembers that it is scanning, and where, so that the scan goes on after a reload. */
  get scanKey() {
    return `dfmap scanning ${this.description.universe}`;
  }

  /** @type {(area: Area | null) => void} */
  rememberScan(area) {
    if (!this.setup.worlds.canSave) return;
    if (area) sessionStorage.setItem(this.scanKey, JSON.stringify(area));
    else sessionStorage.removeItem(this.scanKey);
  }

  /** Restores the scan, and goes on with it if a reload cut it short. */
  async resume() {
    const area = this.setup.worlds.canSave && sessionStorage.getItem(this.scanKey);
    await this.map.restore();
    if (this.viewer.isDestroyed) return;
    if (this.wasSentToAPlace && this.map.extent.cells === 0) this.viewer.setCoverage("");
    onClick("scan", () => (this.scan.state === "running" ? this.scan.pause() : this.startScan({})));
    for (const id of ["scan-view", "scan-here"]) onClick(id, () => this.startScan({ view: this.viewer.camera.bounds }));
    onClick("report", () => copy(this.speedReport(), byId("report", HTMLButtonElement)));
    for (const id of ["scan", "scan-view"]) byId(id, HTMLButtonElement).disabled = false;
    if (area) this.startScan(JSON.parse(area) ?? {});
    this.update();
  }

  /** @type {(leaders?: Coord[]) => Aim} */
  aim(leaders = this.scan.aim.leaders) {
    const { choices, seed } = this.settings;
    return { view: this.area.view ?? null, seed, choices, leaders };
  }

  /** @type {(area: Area, showsStart?: boolean) => Promise<void>} */
  async startScan(area, showsStart = this.map.extent.cells === 0 && !this.viewer.home && !this.viewer.selected) {
    this.isStartingScan = true;
    this.update();
    this.isOtherTabScanning = !(await this.map.tabs.startScanning());
    this.isStartingScan = false;
    if (this.isOtherTabScanning || this.viewer.isDestroyed) return this.update();
    this.area = area;
    this.rememberScan(area);
    const start = await this.scan.start(this.aim());
    if (start && showsStart && !area.view) this.viewer.flyTo(start);
  }

  /** @type {(leaders: Coord[]) => void} Has the scan settle their scores before it widens. */
  aimAt(leaders) {
    const { scan, area } = this;
    scan.aim = this.aim(leaders);
    if (scan.state === "running" && !area.view) scan.setAim(scan.aim);
    this.update();
  }

  /** @type {(isMoved: boolean) => void} Ranks again after the player's choices have changed. */
  useChoices(isMoved) {
    this.ranking.reset(this.settings.choices);
    this.aimAt([]);
    if (isMoved && !byId("scan", HTMLButtonElement).disabled) this.startScan({}, true);
  }

  speedReport() {
    const { meter, gpuProblem, warnings, kernels } = this.scan;
    const { rate = 0, seconds = 0 } = meter.reading ?? meter.roughReading ?? {};
    return [
      `dfmap ${this.description.version}, in a browser`,
      `Hash: ${this.description.hash}`,
      ...kernels.map(({ kernel, device }) => `Kernel: ${kernel} on ${device}, which gave the known answer`),
      `Rate: ${withCommas(Math.round(rate))} hashes a second over ${seconds.toFixed(1)} s, with every hit confirmed`,
      ...(gpuProblem ? [`No GPU: ${gpuProblem}`] : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
      `Cores: ${navigator.hardwareConcurrency}`,
      `Browser: ${navigator.userAgent}`,
    ].join("\n");
  }

  /** Shows how the scan stands, and ranks if that is due. */
  update() {
    const { scan, map, ranking, viewer } = this;
    if (viewer.isDestroyed) return;
    const isRunning = scan.state === "running";
    const isScanning = this.isStartingScan || scan.isBusy || !map.isSettled;
    const canScan = !byId("scan", HTMLButtonElement).disabled;
    if (!isRunning && canScan) this.rememberScan(null);
    if (!isScanning) map.tabs.stopScanning();
    ranking.consider(isScanning);
    byId("scan-section", HTMLElement).ariaBusy = `${isScanning}`;
    byId("homes", HTMLElement).ariaBusy = `${isScanning || ranking.ranker.isRanking}`;

    setText("scan", isRunning ? "Pause" : "Scan");
    byId("scan", HTMLElement).classList.toggle("primary", map.extent.share < 1);
    byId("share", HTMLProgressElement).value = map.extent.share;
    const ending = scan.state === "finished" && !isScanning && scan.aim.view ? " The view is scanned." : "";
    const extent = `${map.extent.percent} of the world is scanned.${ending}`;
    setText("extent", map.extent.cells > 0 ? extent : `Press Scan to find the planets and the best homes.${ending}`);
    setText("rate", scan.rateLine);
    setText("fallback", scan.gpuProblem && `Web Workers do the hashing, since ${scan.gpuProblem.replace(/\.$/, "")}.`);
    byId("report", HTMLButtonElement).hidden = scan.kernels.length === 0 || (isRunning && !scan.meter.reading);
    byId("save-map", HTMLButtonElement).disabled = map.extent.cells === 0;
    const isViewEmpty = () => !viewer.camera.flight && viewer.scene.cells.scannedIn(viewer.camera.bounds).length === 0;
    byId("unscanned-view", HTMLElement).hidden = isScanning || !canScan || !isViewEmpty();

    byId("use-radius", HTMLButtonElement).hidden = !map.outgrown;
    if (map.outgrown) setText("use-radius", `Use a radius of ${withCommas(map.outgrown.radius)}`);
    const stopped = scan.problem && `The scan stopped: ${scan.problem}.`;
    const problems = [...scan.warnings, stopped, map.problem, map.outgrown?.warning ?? ""];
    setParagraphs("scan-problems", [...problems, this.isOtherTabScanning ? OTHER_TAB : ""].filter(Boolean));
  }
}
