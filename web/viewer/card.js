// A planet's facts and stats.

/** @import { Planet, World } from "./types.js" */
import { byId, figure, make, place, setText, words } from "./dom.js";
import { idOf } from "./planets.js";

const STAT_NAMES = ["energy", "growth", "range", "speed", "defense", "silver", "silver/s", "pirates"];

export class Card {
  /** @param {World} world */
  constructor(world) {
    this.names = world.names;
    this.element = byId("card", HTMLElement);
    /** @type {Planet | null} */
    this.planet = null;
  }

  /**
   * @param {Planet | null} planet
   * @param {boolean} isSelected Otherwise it is only pointed at.
   * @param {boolean} isOnRight Whether the planet is in the right part of the map, which the card must then leave.
   */
  show(planet, isSelected, isOnRight) {
    this.element.hidden = planet === null;
    this.element.classList.toggle("selected", isSelected);
    this.element.classList.toggle("left", isOnRight);
    if (planet === null || planet === this.planet) return;
    this.planet = planet;

    const { names } = this;
    const { level, type, space, biome, bonuses, origin, isTaken, stats } = planet.profile;
    const facts = [
      `${names.biome[biome]} in ${names.space[space]}`,
      ...bonuses.map((name) => `${name === "space-junk" ? "half" : "double"} ${name}`),
      origin !== "mined" && origin,
      isTaken && "taken",
    ];
    setText("card-title", `Level ${level} ${words(names.type[type])}`);
    setText("card-facts", `${place([planet.x, planet.y])} · ${words(facts.filter(Boolean).join(" · "))}`);
    byId("card-stats", HTMLElement).replaceChildren(
      ...STAT_NAMES.map((name, index) => make("div", {}, make("dt", {}, name), make("dd", {}, figure(stats[index])))),
    );
    setText("card-id", idOf(planet));
  }
}
