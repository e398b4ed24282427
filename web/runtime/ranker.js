// Ranks the homes in a worker of its own, again and again as the map grows. The core decides when a ranking is due.

/** @import { Choices, Coord, HomeList, MapSize, Progress, Ranked } from "../generated/types.js" */
/** @import { Core } from "./core.js" */
/** @import { Remote } from "./remote.js" */
import { messageOf } from "./core.js";

/** @type {(remark: string) => HomeList} */
export const emptyList = (remark) => ({
  title: "Best homes",
  remarks: [remark],
  linkAdvice: null,
  homes: [],
  footnotes: [],
});

/**
 * @typedef {object} RankerSetup
 * @property {Core} core
 * @property {() => Promise<Remote>} copyMap Starts a worker that has the whole map.
 * @property {() => Coord | null} [chosenHome] A home to list even if it is not among the best.
 * @property {(progress: Progress) => void} progressed
 * @property {(result: Ranked, warnings: string[]) => void} ranked
 */

export class Ranker {
  /** @param {RankerSetup} setup */
  constructor(setup) {
    this.setup = setup;
    /** @type {Choices} */
    this.choices = { goal: "" };
    /** The map's size when the latest ranking started. */
    this.rankedMap = { cells: 0, planets: 0 };
    this.hasHomes = false;
    /** @type {Promise<Remote> | null} The worker that is ranking. */
    this.worker = null;
  }

  get isRanking() {
    return this.worker !== null;
  }

  /** @type {(choices: Choices) => void} Drops any ranking that is under way. The next ranking is then due at once. */
  reset(choices) {
    this.stop();
    Object.assign(this, { choices, rankedMap: { cells: 0, planets: 0 }, hasHomes: false });
  }

  stop() {
    this.worker?.then((worker) => worker.stop()).catch(() => {});
    this.worker = null;
  }

  /** @type {(map: MapSize, isScanning: boolean) => void} Starts a ranking, if one is due. */
  consider(map, isScanning) {
    const { rankedMap, isRanking, hasHomes, choices } = this;
    const state = { goal: choices.goal, map, rankedMap, isScanning, isRanking, hasHomes };
    if (this.setup.core.ask({ ask: "isRankingDue", ...state }).value) this.rank(map);
  }

  /** @type {(map: MapSize) => Promise<void>} */
  async rank({ cells, planets }) {
    const { copyMap, chosenHome, progressed, ranked } = this.setup;
    this.stop();
    const starting = copyMap();
    this.worker = starting;
    this.rankedMap = { cells, planets };
    const { value, warnings } = await starting
      .then((worker) => {
        worker.onProgress = progressed;
        return worker.ask({ ask: "rank", choices: this.choices, also: chosenHome?.() ?? null });
      })
      .catch((error) => {
        const list = emptyList(`No homes: ${messageOf(error)}`);
        return { value: { list, leaders: [] }, warnings: [] };
      });
    if (this.worker !== starting) return;
    this.stop();
    this.hasHomes = value.list.homes.length > 0;
    ranked(value, warnings);
  }
}
