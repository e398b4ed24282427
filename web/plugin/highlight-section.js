// Puts a ring around each planet on the game's map that passes the explorer's filters.

/** @import { Pen } from "../viewer/pen.js" */
/** @import { Context } from "./section.js" */
import { messageOf } from "../runtime/core.js";
import { counted, withCommas } from "../viewer/dom.js";
import { Filters } from "../viewer/filters.js";
import { Planets } from "../viewer/planets.js";
import { ringRadius } from "../viewer/shapes.js";
import { ShownPlanets } from "../viewer/shown.js";
import { MapCopy } from "./map-copy.js";

const REFRESH_MILLISECONDS = 2000;

export class HighlightSection {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    const { world } = context.connection.description;
    this.planets = new Planets();
    this.shown = new ShownPlanets(this.planets, context.camera, world.style);
    this.isOn = false;
    this.filters = new Filters(context.parts, world, () => {
      this.isOn = this.filters.isAnyOn;
      this.nextRefresh = 0;
      this.count();
    });
    /** @type {MapCopy | null} */
    this.copy = null;
    this.nextRefresh = 0;
    this.isRefreshing = false;
  }

  /** Fetches the planets that the game has gained since the last refresh. */
  async refresh() {
    this.isRefreshing = true;
    try {
      this.copy ??= new MapCopy(await this.context.connection.startWorker(), true);
      const worker = await this.copy.update();
      for (let hasMore = true; hasMore; ) {
        const { value: news } = await worker.ask({ ask: "news" });
        this.planets.add(news.planets);
        hasMore = news.hasMore;
      }
      this.count();
    } catch (error) {
      this.context.parts.setText("highlighted", `The game's map could not be read: ${messageOf(error)}`);
    }
    Object.assign(this, { isRefreshing: false, nextRefresh: performance.now() + REFRESH_MILLISECONDS });
  }

  count() {
    const count = this.planets.matching(this.filters.passes).length;
    const text = `Highlighted: ${withCommas(count)} of ${counted(this.planets.count, "planet")}.`;
    this.context.parts.setText("highlighted", this.isOn ? text : "");
  }

  update() {
    if (this.isOn && !this.isRefreshing && performance.now() >= this.nextRefresh) this.refresh();
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    if (!this.isOn) return;
    this.shown.choose(this.filters.passes);
    for (const planet of this.shown.planets)
      pen.circle(this.shown.pointOf(planet), ringRadius(planet.profile.level) + 2, pen.colours.feed, 2);
  }
}
