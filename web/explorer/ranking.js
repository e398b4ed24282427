// Ranks the homes in a worker of its own, again and again as the map grows.

import { messageOf } from "../runtime/core.js";
/** @import { Core } from "../runtime/core.js" */
/** @import { LiveMap } from "./live-map.js" */
/** @import { Remote } from "../runtime/remote.js" */
/** @import { Coord, HomeList, Ranked } from "../generated/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { counted } from "../viewer/dom.js";
import { setParagraphs, setText } from "./page.js";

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
    /** The map's size when the latest ranking started. */
    this.rankedMap = { cells: 0, planets: 0 };
    /** @type {Remote | null} */
    this.worker = null;
  }

  /** @type {(goal: string) => void} */
  setGoal(goal) {
    this.worker?.stop();
    this.worker = null;
    setText("ranking", "");
    this.goal = goal;
    this.rankedMap = { cells: 0, planets: 0 };
    setParagraphs("ranking-warnings", []);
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
    const { core, map } = this.setup;
    const { goal, rankedMap } = this;
    const state = { isScanning, isRanking: this.worker !== null, hasHomes: this.list.homes.length > 0 };
    if (core.ask({ ask: "isRankingDue", goal, map: map.extent, rankedMap, ...state }).value) this.rank();
  }

  async rank() {
    const { map, viewer, startWorker, ranked } = this.setup;
    this.worker?.stop();
    const worker = startWorker();
    this.worker = worker;
    this.rankedMap = map.extent;
    setText("ranking", "Ranking homes…");
    worker.onProgress = ({ task, done, unit }) => setText("ranking", `${task}: ${counted(done, unit)}…`);
    /** @type {Ranked} */
    let result;
    /** @type {string[]} */
    let warnings = [];
    try {
      await worker.ask({ ask: "add" }, (await map.remote.ask({ ask: "snapshot" })).bytes);
      ({ value: result, warnings } = await worker.ask({ ask: "rank", goal: this.goal, also: viewer.home }));
    } catch (error) {
      result = { list: emptyList(`No home could be ranked: ${messageOf(error)}`), leaders: [] };
    }
    worker.stop();
    if (this.worker !== worker) return;
    this.worker = null;
    setText("ranking", "");
    setParagraphs("ranking-warnings", warnings);
    this.show(result.list);
    ranked(result.leaders);
  }
}
