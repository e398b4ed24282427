// The card that shows a planet's facts and stats, or the terrain at a place that has no planet.

/** @import { Parts } from "./dom.js" */
/** @import { Coord, EmpireData, WorldData } from "../generated/types.js" */
/** @import { Planet } from "./planets.js" */
import { make, place, withCommas, words } from "./dom.js";
import { idOf } from "./planets.js";

const STAT_NAMES = ["energy cap", "growth", "range", "speed", "defense", "silver cap", "silver/s", "pirates"];

export class Card {
  /**
   * @param {Parts} parts
   * @param {WorldData} world
   */
  constructor(parts, world) {
    this.parts = parts;
    this.names = world.names;
    this.element = this.parts.byId("card", HTMLElement);
    /** @type {Planet | null} */
    this.planet = null;
    /** @type {Map<string, EmpireData["planets"][number]>} What a running game says about the planet at each place. */
    this.livePlanets = new Map();
  }

  /** @type {(planets: EmpireData["planets"]) => void} */
  setLivePlanets(planets) {
    this.livePlanets = new Map(planets.map((planet) => [`${planet.at}`, planet]));
    this.planet = null;
  }

  /** @type {(at: Coord, terrain: string[], isOnRight: boolean) => void} */
  showPlace(at, terrain, isOnRight) {
    this.show(null, true, isOnRight);
    this.element.hidden = false;
    this.planet = null;
    this.parts.setText("card-title", place(at));
    this.parts.setText("card-facts", terrain.join(" · "));
    for (const id of ["card-stats", "card-id"]) this.parts.setText(id, "");
  }

  /**
   * @param {Planet | null} planet
   * @param {boolean} isSelected False if the pointer is only hovering over the planet.
   * @param {boolean} isOnRight Whether the planet is on the right of the map. The card then moves to the left.
   */
  show(planet, isSelected, isOnRight) {
    this.element.hidden = planet === null;
    this.element.classList.toggle("selected", isSelected);
    this.element.classList.toggle("left", isOnRight);
    if (planet === null || planet === this.planet) return;
    this.planet = planet;

    const { names } = this;
    const { level, type, space, biome, bonuses, origin, isTaken, artifact, stats } = planet.profile;
    const live = this.livePlanets.get(`${[planet.x, planet.y]}`);
    const facts = [
      `${names.biome[biome]} in ${names.space[space]}`,
      ...bonuses.map((name) => `${name === "space-junk" ? "half" : "double"} ${name}`),
      artifact && `${artifact.rarity} ${artifact.type}`,
      origin !== "mined" && origin,
      live?.holding ?? (isTaken && "taken"),
    ];
    this.parts.setText("card-title", `Level ${level} ${words(names.type[type])}`);
    this.parts.setText("card-facts", `${place([planet.x, planet.y])} · ${words(facts.filter(Boolean).join(" · "))}`);
    this.parts
      .byId("card-stats", HTMLElement)
      .replaceChildren(
        ...(live?.stats ?? stats).map((value, index) =>
          make("div", {}, make("dt", {}, STAT_NAMES[index]), make("dd", {}, withCommas(value))),
        ),
      );
    this.parts.setText("card-id", idOf(planet));
  }
}
