// Ranks the homes in a worker of its own, again and again as the map grows.

/** @import { Core } from "./core.js" */
/** @import { LiveMap } from "./live-map.js" */
/** @import { Remote } from "./remote.js" */
/** @import { Coord, HomeList, Ranked } from "../generated/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { counted } from "../viewer/dom.js";
import { messageOf } from "./core.js";
import { setText } from "./page.js";

/**
 * During a scan, the map must grow by this factor before the next ranking. A ranking that finds no home is quick, so it
 * is repeated sooner.
 */
const GROWTH_WITH_HOMES = 2;
const GROWTH_WITHOUT_HOMES = 1.2;

/** @type {(remark: string) => HomeList} */
const emptyList = (remark) => ({ title: "Best homes", remarks: [remark], linkAdvice: null, homes: [], footnotes: [] });

/**
 * @typedef {object} RankingSetup
 * @property {Core} core
 * @property {LiveMap} map
 * @property {Viewer} viewer
 * @property {() => Remote} startWorker
 * @property {(leaders: Coord[]) => void} ranked
 */

export class Ranking {
  /** @param {RankingSetup} setup */
  constructor(setup) {
    this.setup = setup;
    this.goal = "";
    this.gameUrl = "";
    this.list = emptyList("");
    /** How many cells were scanned when the latest ranking started. */
    this.cells = 0;
    /** @type {Remote | null} */
    this.worker = null;
  }

  /** @type {(goal: string) => void} */
  setGoal(goal) {
    this.worker?.stop();
    this.worker = null;
    setText("ranking", "");
    this.goal = goal;
    this.cells = 0;
    const { viewer } = this.setup;
    // The chosen home stays in the address, and comes back with its opening for the new goal.
    viewer.homes.clear();
    this.show(emptyList("The best homes appear here as the scan finds them."));
  }

  /**
   * Adds the game's address to each link. If the address is unusable, returns the reason.
   * @type {(gameUrl: string) => string[]}
   */
  setGameUrl(gameUrl) {
    /** @type {string[]} */
    const problems = [];
    try {
      if (gameUrl) this.setup.core.ask({ ask: "link", link: "0,0", gameUrl });
    } catch (error) {
      problems.push(`This address is not used: ${messageOf(error)}`);
    }
    this.gameUrl = problems.length === 0 ? gameUrl : "";
    this.show(this.list);
    return problems;
  }

  /** @type {(list: HomeList) => void} */
  show(list) {
    this.list = list;
    const { core, viewer } = this.setup;
    const { gameUrl } = this;
    /** @type {(link: string) => string} */
    const completed = (link) => (gameUrl ? core.ask({ ask: "link", link, gameUrl }).value : link);
    const homes = list.homes.map((home) => ({ ...home, link: home.link && completed(home.link) }));
    viewer.setHomes({ ...list, homes, linkAdvice: gameUrl ? null : list.linkAdvice });
  }

  /** @type {(isScanning: boolean) => void} Starts a ranking, if one is due. */
  consider(isScanning) {
    const { cells } = this.setup.map.extent;
    const growth = this.list.homes.length > 0 ? GROWTH_WITH_HOMES : GROWTH_WITHOUT_HOMES;
    // A race is ranked only after the scan, because it is slow to plan and needs its whole area.
    const isDue = isScanning ? this.goal !== "target" && cells > growth * this.cells : cells > this.cells;
    // When the scan ends, a ranking that is still running is out of date. It is restarted at once, unless the list is
    // still empty: then its result is worth showing first.
    if (isDue && (!this.worker || (!isScanning && this.list.homes.length > 0))) this.rank();
  }

  async rank() {
    const { map, viewer, startWorker, ranked } = this.setup;
    this.worker?.stop();
    const worker = startWorker();
    this.worker = worker;
    this.cells = map.extent.cells;
    setText("ranking", "Ranking homes…");
    worker.onProgress = ({ task, done, unit }) => setText("ranking", `${task}: ${counted(done, unit)}…`);
    /** @type {Ranked} */
    let result;
    try {
      await worker.ask({ ask: "add" }, (await map.remote.ask({ ask: "snapshot" })).bytes);
      result = (await worker.ask({ ask: "rank", goal: this.goal, also: viewer.home })).value;
    } catch (error) {
      result = { list: emptyList(`No home could be ranked: ${messageOf(error)}`), leaders: [] };
    }
    worker.stop();
    if (this.worker !== worker) return;
    this.worker = null;
    setText("ranking", "");
    this.show(result.list);
    ranked(result.leaders);
  }
}
