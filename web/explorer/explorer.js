// One world, open in the explorer: the viewer, with the controls that scan and rank.

import { messageOf } from "../runtime/core.js";
import { rateText } from "../runtime/meter.js";
import { Remote } from "../runtime/remote.js";
import { Scan } from "../runtime/scan.js";
/** @import { Core } from "../runtime/core.js" */
/** @import { Source } from "../runtime/remote.js" */
/** @import { Coord, Rect } from "../generated/types.js" */
import { pageAddress, readFields, writeFields } from "../viewer/address.js";
import { copy, counted, withCommas } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { showCrash } from "./crash.js";
import { watchFileButtons } from "./files.js";
import { LiveMap } from "./live-map.js";
import { byId, onClick, onSubmit, setParagraphs, setText } from "./page.js";
import { Ranking } from "./ranking.js";

const MAX_WORKERS = 32;

/**
 * Returns how many workers hash on the CPU. Unless the address gives a number, each CPU core gets a worker. With more
 * than two cores, one core is left for the page.
 */
function workerCount() {
  const cores = navigator.hardwareConcurrency;
  const asked = Math.floor(Number(readFields().get("workers")));
  return Math.min(MAX_WORKERS, asked >= 1 ? asked : cores > 2 ? cores - 1 : cores);
}

export class Explorer {
  /**
   * @param {WebAssembly.Module} module
   * @param {Core} core The page's own core, in which the world is already open.
   * @param {Source} source
   */
  constructor(module, core, source) {
    this.startWorker = () => new Remote(module, source, showCrash);
    const { startWorker } = this;
    const { value: description } = core.ask({ ask: "describe" });
    this.description = description;
    this.source = source;
    this.viewer = new Viewer(
      byId("window", HTMLElement),
      description.world,
      (noise, x, y, scale) => core.ask({ ask: "gradient", noise, x, y, scale }).value,
      pageAddress,
    );
    for (const { dataset, content } of document.querySelectorAll("template"))
      this.viewer.fillSlot(dataset.slot ?? "", content);
    document.title = `${description.world.title} · dfmap`;
    this.viewer.setNotices(description.warnings);
    const changed = () => this.update();
    this.map = new LiveMap(startWorker(), description.universe, this.viewer, changed);
    this.scan = new Scan({
      map: this.map.remote,
      startWorker,
      engine: readFields().get("engine") ?? "",
      workers: workerCount(),
      found: (piece) => this.map.add(piece),
      changed,
    });
    const ranked = (/** @type {Coord[]} */ leaders) => this.aimAt(leaders);
    this.ranking = new Ranking({ core, map: this.map, viewer: this.viewer, startWorker, ranked });
    /** Under this key a tab remembers that it was scanning, and where. */
    this.scanKey = `dfmap scanning ${description.universe}`;
    this.shownProblems = "";

    this.watchGoal();
    this.watchSettings();
    watchFileButtons(this);
    this.resume();
  }

  /** Restores the scan, and goes on with it if a reload cut it short. */
  async resume() {
    const wasAimedAt = sessionStorage.getItem(this.scanKey);
    await this.map.restore();
    onClick("scan", () => (this.scan.state === "running" ? this.scan.pause() : this.startScan(null)));
    onClick("scan-view", () => this.startScan(this.viewer.camera.bounds));
    onClick("report", () => copy(this.speedReport(), byId("report", HTMLButtonElement)));
    for (const id of ["scan", "scan-view"]) byId(id, HTMLButtonElement).disabled = false;
    if (wasAimedAt) this.startScan(JSON.parse(wasAimedAt));
  }

  /** @type {(view: Rect | null) => Promise<void>} Without a view, it starts at the spawn band. */
  async startScan(view) {
    const isFirst = this.map.extent.cells === 0;
    sessionStorage.setItem(this.scanKey, JSON.stringify(view));
    const start = await this.scan.start({ view, goal: this.ranking.goal, leaders: this.scan.aim.leaders });
    if (start && !view && isFirst && !this.viewer.home && !this.viewer.selected) this.viewer.flyTo(start);
  }

  /** @type {(leaders: Coord[]) => void} Has the scan settle their scores before it widens. */
  aimAt(leaders) {
    const { scan } = this;
    scan.aim = { ...scan.aim, goal: this.ranking.goal, leaders };
    if (scan.state === "running" && !scan.aim.view) scan.setAim(scan.aim);
    this.update();
  }

  watchGoal() {
    const { goals, usualGoal } = this.description;
    const select = byId("goal", HTMLSelectElement);
    select.append(...goals.map(({ name, isScored }) => new Option(isScored ? `${name} (scored)` : name, name)));
    const readAddress = () => {
      select.value = readFields().get("for") ?? usualGoal;
      if (select.selectedIndex < 0) select.value = usualGoal;
      if (select.value === this.ranking.goal) return;
      this.ranking.setGoal(select.value);
      this.aimAt([]);
    };
    select.addEventListener("change", () => {
      writeFields({ for: select.value === usualGoal ? "" : select.value }, "replace");
      readAddress();
    });
    addEventListener("popstate", readAddress);
    readAddress();
  }

  watchSettings() {
    // The game's address is not kept in the page's, where whoever shares that could make the links lead anywhere.
    const urlKey = `dfmap game ${this.description.world.title}`;
    const url = byId("game-url", HTMLInputElement);
    url.value = localStorage.getItem(urlKey) ?? "";
    url.placeholder = this.description.gameUrl ?? url.placeholder;
    const useAddress = () => setParagraphs("game-url-message", this.ranking.setGameUrl(url.value.trim()));
    useAddress();
    url.addEventListener("input", () => {
      useAddress();
      localStorage.setItem(urlKey, url.value);
    });

    const radius = byId("radius", HTMLInputElement);
    const engine = byId("engine", HTMLSelectElement);
    radius.value = this.source.radius ?? "";
    radius.placeholder = withCommas(this.description.world.radius);
    engine.value = this.scan.setup.engine;
    if (engine.selectedIndex < 0) engine.value = "";
    onSubmit("settings", () => this.applySettings(radius.value.trim(), engine.value));
    onClick("use-radius", () => this.applySettings(`${this.map.outgrown?.radius}`, this.scan.setup.engine));
  }

  /** @type {(radius: string, engine: string) => Promise<void>} */
  async applySettings(radius, engine) {
    const trial = new Remote(this.map.remote.module, { ...this.source, radius: radius || null });
    try {
      await trial.opened;
      await this.map.update();
      writeFields({ radius, engine }, "replace");
      location.reload();
    } catch (error) {
      setParagraphs("settings-message", [messageOf(error)]);
    }
    trial.stop();
  }

  /** The kernels that hash, each with its device, such as "2 Web Workers". */
  kernels() {
    const onCpu = this.scan.metered.filter(({ gpu }) => !gpu);
    const onGpu = this.scan.metered.filter(({ gpu }) => gpu);
    return [
      ...onGpu.map(({ kernel, gpu }) => ({ kernel, device: `WebGPU (${gpu})` })),
      ...onCpu.slice(0, 1).map(({ kernel }) => ({ kernel, device: counted(onCpu.length, "Web Worker") })),
    ];
  }

  speedReport() {
    const { meter, gpuProblem, warnings } = this.scan;
    const { rate = 0, seconds = 0 } = meter.reading ?? meter.roughReading ?? {};
    return [
      `dfmap ${this.description.version}, in a browser`,
      `Hash: ${this.description.hash}`,
      ...this.kernels().map(({ kernel, device }) => `Kernel: ${kernel} on ${device}, which gave the known answer`),
      `Rate: ${withCommas(Math.round(rate))} hashes a second over ${seconds.toFixed(1)} s, with every hit confirmed`,
      ...(gpuProblem ? [`No GPU: ${gpuProblem}`] : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
      `Cores: ${navigator.hardwareConcurrency}`,
      `Browser: ${navigator.userAgent}`,
    ].join("\n");
  }

  /** Shows how the scan stands, and ranks if that is due. */
  update() {
    const { scan, map, ranking } = this;
    const isRunning = scan.state === "running";
    const isScanning = scan.isBusy || !map.isSettled;
    if (!isRunning && !byId("scan", HTMLButtonElement).disabled) sessionStorage.removeItem(this.scanKey);
    ranking.consider(isScanning);
    byId("scan-section", HTMLElement).ariaBusy = `${isScanning}`;
    byId("homes", HTMLElement).ariaBusy = `${isScanning || ranking.worker !== null}`;

    setText("scan", isRunning ? "Pause" : "Scan");
    byId("share", HTMLProgressElement).value = map.extent.share;
    const ending = scan.state === "finished" && !isScanning && scan.aim.view ? " The view is scanned." : "";
    const extent = `${map.extent.percent} of the world is scanned.${ending}`;
    setText("extent", map.extent.cells > 0 ? extent : `Planets are found by hashing, here in your browser.${ending}`);
    const { reading } = scan.meter;
    const device = this.kernels()
      .map((kernel) => kernel.device)
      .join(" and ");
    const doing = !isRunning ? "Hashed" : reading ? rateText(reading.rate) : "Hashing";
    const waiting = isRunning ? "Starting…" : "";
    setText("rate", device ? `${doing} on ${device}` : waiting);
    setText("fallback", scan.gpuProblem && `Web Workers do the hashing, since ${scan.gpuProblem.replace(/\.$/, "")}.`);
    byId("report", HTMLButtonElement).hidden = !device || (isRunning && !reading);
    byId("save-map", HTMLButtonElement).disabled = map.extent.cells === 0;

    byId("use-radius", HTMLButtonElement).hidden = !map.outgrown;
    if (map.outgrown) setText("use-radius", `Use a radius of ${withCommas(map.outgrown.radius)}`);
    const stopped = scan.problem && `The scan stopped: ${scan.problem}.`;
    const problems = [...scan.warnings, stopped, map.problem, map.outgrown?.warning ?? ""].filter(Boolean);
    if (`${problems}` !== this.shownProblems) setParagraphs("scan-problems", problems);
    this.shownProblems = `${problems}`;
  }
}
