// Lists the player's planets that are in danger, and marks them on the game's map.

/** @import { ThreatList } from "../generated/types.js" */
/** @import { Pen } from "../viewer/pen.js" */
/** @import { Context } from "./section.js" */
import { messageOf } from "../runtime/core.js";
import { make } from "../viewer/dom.js";
import { drawShapes } from "../viewer/shapes.js";
import { empireNow, now } from "./client.js";
import { SOURCE_NAME } from "./connection.js";
import { placeLink, RowList } from "./section.js";

const REFRESH_MILLISECONDS = 5000;
/** In a large game, a refresh takes a while. The pause after it is at least this many times as long. */
const PAUSE_FACTOR = 10;
const LISTED_THREATS = 20;

export class ThreatSection {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    this.element = context.parts.byId("threat-section", HTMLDetailsElement);
    this.rows = new RowList(context.parts.byId("threats", HTMLElement));
    /** @type {ThreatList} */
    this.threats = { summary: "", rows: [], overlay: [] };
    /** The game's time when the threats were found. */
    this.time = 0;
    this.nextRefresh = 0;
  }

  async refresh() {
    const start = performance.now();
    this.nextRefresh = Infinity;
    let worker;
    try {
      worker = await this.context.connection.startWorker();
      const { time, bytes } = empireNow();
      await worker.ask({ ask: "openEmpire", name: SOURCE_NAME }, bytes);
      Object.assign(this, { threats: (await worker.ask({ ask: "threats" })).value, time });
    } catch (error) {
      this.threats = { summary: `Threats are unknown: ${messageOf(error)}`, rows: [], overlay: [] };
    }
    worker?.stop();
    this.nextRefresh = performance.now() + Math.max(REFRESH_MILLISECONDS, PAUSE_FACTOR * (performance.now() - start));
  }

  update() {
    if (this.element.open && performance.now() >= this.nextRefresh) this.refresh();
    this.context.parts.setText("threat-summary", this.threats.summary);
    this.rows.show(
      this.threats.rows.slice(0, LISTED_THREATS),
      ({ at, falls, seconds, cause }) => {
        const verdict = make(
          "b",
          { className: falls ? "falls" : "" },
          falls ? " falls" : seconds === null ? " holds" : " could fall",
        );
        return make("li", {}, make("div", {}, placeLink(at), verdict, make("p", {}, cause)), make("time", {}));
      },
      // An attack that has not been sent yet comes no nearer.
      ({ falls, seconds }) => (seconds !== null && falls ? this.time + seconds - now() : seconds),
    );
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    if (this.element.open) drawShapes(pen, this.context.camera, this.threats.overlay);
  }
}
