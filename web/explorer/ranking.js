// Shows the ranked homes with their links, and fetches a home's opening when the player chooses that home.

/** @import { Choices, HomeList } from "../generated/types.js" */
/** @import { Remote } from "../runtime/remote.js" */
/** @import { Explorer } from "./explorer.js" */
import { messageOf } from "../runtime/core.js";
import { emptyList, Ranker } from "../runtime/ranker.js";
import { counted, isSamePlace } from "../viewer/dom.js";
import { setParagraphs, setText } from "./page.js";

export class Ranking {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    const { viewer, map, setup } = explorer;
    this.gameUrl = "";
    this.list = emptyList("");
    this.ranker = new Ranker({
      core: setup.core,
      copyMap: () => map.copy(),
      chosenHome: () => viewer.home,
      progressed: ({ task, done, unit }) => setText("ranking", `${task}: ${counted(done, unit)}…`),
      ranked: ({ list, leaders }, warnings) => {
        setText("ranking", "");
        setParagraphs("ranking-warnings", warnings);
        this.show(list);
        explorer.aimAt(leaders);
      },
    });
    /** @type {{of: string, worker: Promise<Remote>} | null} The opening that was last asked for. */
    this.fetching = null;
    viewer.addEventListener("change", () => this.fetchOpening());
  }

  /** @type {(choices: Choices) => void} */
  reset(choices) {
    this.ranker.reset(choices);
    setText("ranking", "");
    setParagraphs("ranking-warnings", []);
    // The chosen home stays in the address, and comes back with its opening for the new choices.
    this.explorer.viewer.homes.clear();
    this.show(
      emptyList(
        choices.party
          ? "These homes are chosen whenever the scan pauses."
          : "The best homes appear here as the scan finds them.",
      ),
    );
  }

  /** @type {(isScanning: boolean) => void} Starts a ranking, if one is due. */
  consider(isScanning) {
    const { ranker } = this;
    const wasRanking = ranker.isRanking;
    // Choosing homes for several players takes too long to repeat as the scan grows.
    if (!(isScanning && ranker.choices.party)) ranker.consider(this.explorer.map.extent, isScanning);
    if (ranker.isRanking && !wasRanking) setText("ranking", "Ranking homes…");
  }

  /**
   * Adds the game's address to each link. If the address is unusable, returns the reason.
   * @type {(gameUrl: string) => string[]}
   */
  setGameUrl(gameUrl) {
    /** @type {string[]} */
    const problems = [];
    try {
      if (gameUrl) this.explorer.setup.core.ask({ ask: "link", link: "0,0", gameUrl });
    } catch (error) {
      problems.push(`This address is not used: ${messageOf(error)}`);
    }
    this.gameUrl = problems.length === 0 ? gameUrl : "";
    this.show(this.list);
    return problems;
  }

  /** @type {(list: HomeList) => void} */
  show(list) {
    const { setup, viewer } = this.explorer;
    const { gameUrl } = this;
    if (list !== this.list) this.stopFetching();
    this.list = list;
    /** @type {(link: string) => string} */
    const completed = (link) => (gameUrl ? setup.core.ask({ ask: "link", link, gameUrl }).value : link);
    const homes = list.homes.map((home) => ({ ...home, link: home.link && completed(home.link) }));
    viewer.setHomes({ ...list, homes, linkAdvice: gameUrl ? null : list.linkAdvice });
    this.fetchOpening();
  }

  stopFetching() {
    this.fetching?.worker.then((worker) => worker.stop()).catch(() => {});
    this.fetching = null;
  }

  async fetchOpening() {
    const { viewer, map } = this.explorer;
    const row = viewer.homes.at(viewer.home);
    if (!row || row.opening || this.fetching?.of === `${row.at}`) return;
    this.stopFetching();
    const fetching = { of: `${row.at}`, worker: map.copy() };
    this.fetching = fetching;
    try {
      const worker = await fetching.worker;
      const { value: opening } = await worker.ask({ ask: "opening", choices: this.ranker.choices, home: row.at });
      worker.stop();
      const rows = [...this.list.homes, ...viewer.homes.homes].filter(({ at }) => isSamePlace(at, row.at));
      for (const twin of rows) twin.opening = opening;
      if (isSamePlace(viewer.home, row.at) && !viewer.isDestroyed) viewer.showArrivedOpening();
    } catch (error) {
      if (this.fetching === fetching && !viewer.isDestroyed)
        viewer.tell(`This home has no opening: ${messageOf(error)}`);
    }
  }
}
