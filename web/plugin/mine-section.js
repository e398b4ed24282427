// The Mine button, and where it mines from.

/** @import { Coord } from "../generated/types.js" */
/** @import { Pen } from "../viewer/pen.js" */
/** @import { Context } from "./section.js" */
import { counted, place } from "../viewer/dom.js";
import { home, selectedPlanet } from "./client.js";

export class MineSection {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    const { parts, miner } = context;
    this.from = parts.byId("mine-from", HTMLSelectElement);
    this.problem = "";
    parts.onClick("mine", () => (miner.isRunning ? miner.pause() : this.start()));
    parts.on(this.from, "change", () => miner.isRunning && this.start());
  }

  start() {
    const { miner, camera, connection } = this.context;
    /** @type {Coord} */
    const middle = [Math.round(camera.x), Math.round(camera.y)];
    const around = { home: home() ?? middle, selected: selectedPlanet()?.at, view: middle }[this.from.value];
    this.problem = around ? "" : "Select a planet on the map first.";
    if (around) miner.start({ view: null, around, choices: { goal: connection.description.usualGoal }, leaders: [] });
  }

  update() {
    const { parts, miner } = this.context;
    const { scan, queue } = miner;
    parts.setText("mine", miner.isRunning ? "Pause" : "Mine");
    parts.setText("mine-rate", miner.isRunning ? scan?.rateLine || "Starting…" : "");
    const where = scan?.aim.around ? ` around ${place(scan.aim.around)}` : "";
    const added = scan ? `Added ${counted(queue.planetsAdded, "planet")}${where}.` : "";
    const isDone = scan?.state === "finished" && !miner.isBusy;
    parts.setText("mine-result", isDone ? `${added} The whole ${scan.aim.around ? "world" : "area"} is mined.` : added);
    parts.setParagraphs("mine-notices", [this.problem, ...miner.problems].filter(Boolean));
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    const { miner, camera } = this.context;
    const around = miner.isRunning && miner.scan?.aim.around;
    if (around) pen.circle(camera.pointOf(around), 4, pen.colours.feed, 2);
  }
}
