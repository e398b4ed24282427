// Before joining: mines the spawn area, ranks the free homes, and points the game's search at the chosen home.

/** @import { Coord, HomeRow } from "../generated/types.js" */
/** @import { Context } from "./section.js" */
import { emptyList, Ranker } from "../runtime/ranker.js";
import { counted, isSamePlace, make, place } from "../viewer/dom.js";
import { gameMapSize, MapCopy } from "./map-copy.js";
import { listGoals, RowList } from "./section.js";

const WAITING = emptyList("The best homes appear here as the scan finds them.");

export class HomeSection {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    const { parts, connection, miner } = context;
    this.rows = new RowList(parts.byId("homes", HTMLElement));
    this.list = WAITING;
    /** @type {string[]} */
    this.warnings = [];
    /** @type {Coord[]} */
    this.leaders = [];
    /** @type {Coord | null} */
    this.chosen = null;
    this.progress = "";
    /** Whether scanning and ranking have stopped because a home was chosen. */
    this.isResting = false;
    // Homes are ranked from the game's own map. So the game has every chunk around a listed home, and its search
    // passes over the homes there that are taken.
    this.ranker = new Ranker({
      core: connection.core,
      copyMap: async () => new MapCopy(await connection.startWorker(true), true).update(),
      progressed: ({ task, done, unit }) => {
        this.progress = `${task}: ${counted(done, unit)}…`;
      },
      ranked: ({ list, leaders }, warnings) => {
        Object.assign(this, { list, leaders, warnings, progress: "" });
        if (miner.isRunning) this.scan();
      },
    });
    const goal = parts.byId("home-goal", HTMLSelectElement);
    listGoals(goal, connection.description);
    const restart = () => {
      Object.assign(this, { list: WAITING, leaders: [], warnings: [] });
      this.ranker.reset({ goal: goal.value });
      this.scan();
    };
    parts.on(goal, "change", restart);
    parts.onClick("home-scan", () => (miner.isRunning ? miner.pause() : this.scan()));
    restart();
  }

  scan() {
    this.isResting = false;
    this.context.miner.start({ view: null, choices: this.ranker.choices, leaders: this.leaders });
  }

  /** @type {(home: HomeRow) => void} */
  choose({ at, link }) {
    const address = new URL(location.href);
    const center = new URL(link ?? "", location.href).searchParams.get("searchCenter") ?? "";
    address.searchParams.set("searchCenter", center);
    history.replaceState(history.state, "", `${address}`.replace("%2C", ","));
    this.chosen = at;
    // Joining needs the CPU for its proof.
    this.isResting = true;
    this.context.miner.pause();
    this.ranker.stop();
  }

  update() {
    const { parts, miner } = this.context;
    const { ranker, list, chosen } = this;
    if (!this.isResting && miner.scan) ranker.consider(gameMapSize(), miner.isBusy);
    parts.setText("home-scan", miner.isRunning ? "Pause" : "Scan");
    parts.setText("home-rate", miner.isRunning ? miner.scan?.rateLine || "Starting…" : "");
    parts.setText("home-progress", ranker.isRanking ? this.progress || "Ranking homes…" : "");
    parts.setText(
      "home-chosen",
      chosen ? `The game will join on ${place(chosen)}. Click the game's terminal, and go on there.` : "",
    );
    const provisional = list.homes.some(({ result }) => result.endsWith("*")) ? list.footnotes.slice(0, 1) : [];
    parts.setParagraphs("home-remarks", [...list.remarks, ...provisional]);
    parts.setParagraphs("home-notices", [...miner.problems, ...this.warnings]);
    const homes = list.homes.map((home) => ({ ...home, opening: null, isChosen: isSamePlace(home.at, chosen) }));
    this.rows.show(homes, (home) => {
      const facts = make("div", {}, make("b", {}, place(home.at)), ` ${home.result}`, make("p", {}, home.reasons));
      const row = make("li", {}, make("span", { className: "number" }, `${home.number ?? "•"}`), facts);
      const button = {
        type: /** @type {const} */ ("button"),
        ariaPressed: `${home.isChosen}`,
        onclick: () => this.choose(home),
      };
      if (home.link) row.append(make("button", button, home.isChosen ? "Chosen" : "Choose"));
      return row;
    });
  }

  close() {
    this.ranker.stop();
    this.context.miner.pause();
  }
}
