// The map: held by a worker, shown by the viewer, and saved in the browser.

/** @import { Bytes, Reply } from "./core.js" */
/** @import { Remote } from "./remote.js" */
/** @import { PlanetTable } from "../viewer/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { messageOf } from "./core.js";
import { loadPieces, savePieces } from "./saved.js";

/** New planets are shown and saved this long after they are found. */
const DELAY_MILLISECONDS = 300;

/**
 * @typedef {object} News
 * @property {PlanetTable} planets
 * @property {boolean} hasMore
 * @property {string | null} coverage
 * @property {number} cells
 * @property {number} share Of the world.
 * @property {string} percent The same, in words.
 */

export class LiveMap {
  /**
   * @param {Remote} remote
   * @param {string} universe
   * @param {Viewer} viewer
   * @param {() => void} changed
   */
  constructor(remote, universe, viewer, changed) {
    this.remote = remote;
    this.universe = universe;
    this.viewer = viewer;
    this.changed = changed;
    /** How much the viewer shows as scanned. */
    this.extent = { cells: 0, share: 0, percent: "" };
    /** @type {Bytes[]} */
    this.unsaved = [];
    /** Why the scan cannot be saved or restored, if it cannot. */
    this.problem = "";
    /** How many updates are planned or under way, and the last of them. */
    this.updates = 0;
    this.lastUpdate = Promise.resolve();
    this.timer = 0;
  }

  /** Whether all that was added is shown and saved. */
  get isSettled() {
    return this.updates === 0 && this.timer === 0;
  }

  async restore() {
    try {
      await this.remote.ask({ ask: "add" }, await loadPieces(this.universe));
    } catch (error) {
      this.problem = `The saved scan could not be read: ${messageOf(error)}`;
    }
    await this.update();
  }

  /** @type {(piece: Bytes) => Promise<void>} */
  async add(piece) {
    await this.remote.ask({ ask: "add" }, piece);
    this.unsaved.push(piece);
    this.timer ||= setTimeout(() => this.update(), DELAY_MILLISECONDS);
  }

  /** Saves and shows all that was added. */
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
    const pieces = this.unsaved.splice(0);
    if (pieces.length === 0) return;
    await savePieces(this.universe, pieces).catch((error) => {
      this.problem = `The browser did not save the scan, so save the map file before you leave: ${messageOf(error)}`;
    });
  }

  async saveAndShow() {
    for (let hasMore = true; hasMore; ) {
      /** @type {Reply<News>} */
      const { value: news } = await this.remote.ask({ ask: "news" });
      // Whatever has been shown is there after a reload.
      await this.save();
      this.viewer.addPlanets(news.planets);
      if (news.cells !== this.extent.cells) this.viewer.setCoverage(news.coverage);
      this.extent = { cells: news.cells, share: news.share, percent: news.percent };
      hasMore = news.hasMore;
    }
  }
}
