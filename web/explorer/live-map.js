// The map that a scan adds to. A worker holds it, the viewer shows it, and the browser saves it.

/** @import { News } from "../generated/types.js" */
/** @import { Bytes } from "../runtime/core.js" */
/** @import { Explorer } from "./explorer.js" */
import { joined, messageOf } from "../runtime/core.js";
import { loadPieces, savePieces } from "./saved.js";
import { Tabs } from "./tabs.js";
import { progressText } from "./worlds.js";

/** New planets are shown and saved this long after they are found. */
const DELAY_MILLISECONDS = 300;

export class LiveMap {
  /**
   * @param {Explorer} explorer
   * @param {() => void} changed
   */
  constructor(explorer, changed) {
    this.explorer = explorer;
    this.remote = explorer.startWorker();
    this.universe = explorer.description.universe;
    this.tabs = new Tabs(this.universe, (pieces) => this.show(pieces).catch(() => {}));
    this.changed = changed;
    /** How much the viewer shows as scanned. */
    this.extent = { cells: 0, planets: 0, share: 0, percent: "" };
    /** @type {News["outgrown"]} The warning that the map reaches beyond the world's radius, if it does. */
    this.outgrown = null;
    /** @type {Bytes[]} */
    this.unsaved = [];
    /** Why the scan cannot be saved or restored, if it cannot. */
    this.problem = "";
    /** How many updates are waiting or running. They run one after another. */
    this.updates = 0;
    this.lastUpdate = Promise.resolve();
    this.timer = 0;
  }

  /** Whether everything that was added to the map has been shown and saved. */
  get isSettled() {
    return this.updates === 0 && this.timer === 0;
  }

  async restore() {
    try {
      if (this.explorer.setup.worlds.canSave) await this.remote.ask({ ask: "add" }, await loadPieces(this.universe));
    } catch (error) {
      this.problem = `The saved scan could not be read: ${messageOf(error)}`;
    }
    await this.update();
  }

  /** @type {(piece: Bytes) => Promise<void>} */
  async add(piece) {
    await this.show(piece);
    this.unsaved.push(piece);
  }

  /** @type {(pieces: Bytes) => Promise<void>} Adds pieces to the map without saving them. */
  async show(pieces) {
    await this.remote.ask({ ask: "add" }, pieces);
    this.timer ||= setTimeout(() => this.update(), DELAY_MILLISECONDS);
  }

  /** Starts a worker that has its own copy of the map, for work that takes a while. */
  async copy() {
    const worker = this.explorer.startWorker();
    await worker.ask({ ask: "add" }, (await this.remote.ask({ ask: "snapshot" })).bytes);
    return worker;
  }

  async close() {
    await this.update();
    this.remote.stop();
    clearTimeout(this.timer);
    await this.tabs.close();
  }

  /** Saves and shows everything that was added to the map. */
  update() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.updates++;
    this.lastUpdate = this.lastUpdate
      .then(() => this.saveAndShow())
      .catch((error) => {
        this.problem = messageOf(error);
      })
      .then(() => {
        this.updates--;
        this.changed();
      });
    return this.lastUpdate;
  }

  async save() {
    if (this.unsaved.length === 0) return;
    const pieces = await joined(this.unsaved.splice(0));
    this.tabs.share(pieces);
    if (!this.explorer.setup.worlds.canSave) return;
    await savePieces(this.universe, pieces).catch((error) => {
      this.problem = `The browser could not save the scan. Press "Save map file" before you leave this page. The cause: ${messageOf(error)}`;
    });
  }

  async saveAndShow() {
    const { viewer, setup } = this.explorer;
    for (let hasMore = true; hasMore; ) {
      const { value: news } = await this.remote.ask({ ask: "news" });
      // Save before showing, so that every planet that the player has seen is still there after a reload.
      await this.save();
      viewer.addPlanets(news.planets);
      if (news.size.cells !== this.extent.cells) viewer.setCoverage(news.coverage);
      this.extent = { ...news.size, share: news.share, percent: news.percent };
      this.outgrown = news.outgrown;
      hasMore = news.hasMore;
      if (!hasMore) await setup.worlds.change(setup.name, () => ({ progress: progressText(news) })).catch(() => {});
    }
  }
}
