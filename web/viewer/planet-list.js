// The list of the planets that match the filters, nearest first, and its download as CSV.

/** @import { Coord, Names } from "../generated/types.js" */
/** @import { Planet } from "./planets.js" */
/** @import { Viewer } from "./viewer.js" */
import { download, make, place, withCommas, words } from "./dom.js";
import { idOf } from "./planets.js";

const LISTED_PLANETS = 50;
/** The list is made again at most this often. */
const UPDATE_MILLISECONDS = 400;
/** The page gets a turn after this many rows of CSV. */
const ROWS_AT_ONCE = 10_000;
const STAT_COLUMNS = "energy_cap,energy_growth,range,speed,defense,silver_cap,silver_growth,pirates";

/** @type {(planet: Planet, from: Coord) => number} */
const squaredDistance = ({ x, y }, from) => (x - from[0]) ** 2 + (y - from[1]) ** 2;

/** @type {(planet: Planet, from: Coord) => number} The game rounds a move's distance up. */
const distanceOf = (planet, from) => Math.ceil(Math.sqrt(squaredDistance(planet, from)));

/** @type {(planets: Planet[], from: Coord, count: number) => Planet[]} Keeps only the nearest `count`, as it goes. */
function nearest(planets, from, count) {
  /** @type {Planet[]} */
  let kept = [];
  let limit = Infinity;
  const trim = () => {
    kept = kept
      .sort((a, b) => squaredDistance(a, from) - squaredDistance(b, from) || a.x - b.x || a.y - b.y)
      .slice(0, count);
    if (kept.length === count) limit = squaredDistance(kept[count - 1], from);
  };
  for (const planet of planets) if (squaredDistance(planet, from) <= limit && kept.push(planet) > 4 * count) trim();
  trim();
  return kept;
}

/** @type {(planet: Planet, from: Coord, names: Names) => string} No field can hold a comma or a quotation mark. */
function csvRow(planet, from, names) {
  const { level, type, space, biome, bonuses, artifact, stats } = planet.profile;
  const kinds = [names.type[type], names.space[space], names.biome[biome], bonuses.join(" ")];
  return `${[planet.x, planet.y, distanceOf(planet, from), idOf(planet), level, ...kinds, ...stats, artifact?.type, artifact?.rarity]}\n`;
}

export class PlanetList {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.section = viewer.parts.byId("list-section", HTMLDetailsElement);
    this.timer = 0;
    /** @type {Coord | null} The planet that the user last chose from this list. */
    this.visited = null;
    /** @type {Coord} The place from which distances are measured. */
    this.from = [0, 0];
    this.shown = "";
    viewer.parts.on(this.section, "toggle", () => this.show());
    viewer.parts.onClick("save-csv", () => this.save());
  }

  /** Shows the list again soon, if it is open. */
  update() {
    if (this.section.open) this.timer ||= setTimeout(() => this.show(), UPDATE_MILLISECONDS);
  }

  matching() {
    const { scene, filters, selected, home, camera } = this.viewer;
    const [x, y] = camera.flight?.to ?? [camera.x, camera.y];
    // Visiting a planet of the list must not reorder the list.
    if (!selected || selected !== this.visited) this.from = selected ?? home ?? [Math.floor(x), Math.floor(y)];
    return scene.planets.matching(filters.passes);
  }

  show() {
    this.timer = 0;
    if (!this.section.open) return;
    const { parts, world } = this.viewer;
    const planets = this.matching();
    const { from } = this;
    const listed = nearest(planets, from, LISTED_PLANETS);
    const count = planets.length === 1 ? "1 planet matches" : `${withCommas(planets.length)} planets match`;
    const order = `${planets.length > listed.length ? `These ${listed.length} are nearest` : "Nearest first, measured"}`;
    const summary = `${count} the filters. ${order} ${planets.length > listed.length ? "to" : "from"} ${place(from)}.`;
    parts.setText("list-summary", planets.length > 0 ? summary : "No planet matches the filters.");
    parts.byId("save-csv", HTMLButtonElement).disabled = planets.length === 0;

    const contents = `${from} ${listed.map(({ x, y }) => [x, y])}`;
    if (contents === this.shown) return;
    this.shown = contents;
    const rows = listed.map((planet) => {
      const { level, type, biome, artifact } = planet.profile;
      const onclick = () => {
        this.visited = [planet.x, planet.y];
        this.viewer.visit(this.visited);
      };
      const name = make("span", {}, `Level ${level} ${words(world.names.type[type])}`);
      const away = make("span", {}, `${withCommas(distanceOf(planet, from))} away`);
      const prize = artifact ? ` · ${artifact.rarity} ${words(artifact.type)}` : "";
      const facts = make("small", {}, `${place([planet.x, planet.y])} · ${world.names.biome[biome]}${prize}`);
      return make("li", {}, make("button", { type: "button", onclick }, name, away, facts));
    });
    parts.byId("planet-list", HTMLElement).replaceChildren(...rows);
  }

  async save() {
    const all = this.matching();
    const { from } = this;
    const planets = nearest(all, from, all.length);
    const parts = [`x,y,distance,id,level,type,space,biome,bonuses,${STAT_COLUMNS},artifact_type,artifact_rarity\n`];
    for (let start = 0; start < planets.length; start += ROWS_AT_ONCE) {
      const rows = planets
        .slice(start, start + ROWS_AT_ONCE)
        .map((planet) => csvRow(planet, from, this.viewer.world.names));
      parts.push(rows.join(""));
      await new Promise((resume) => setTimeout(resume));
    }
    download(new Blob(parts, { type: "text/csv" }), "planets.csv");
  }
}
