// Choosing which planets to show. A group with nothing ticked allows anything.

/** @import { Parts } from "./dom.js" */
/** @import { LegendRow } from "./legend.js" */
/** @import { Profile, WorldData } from "../generated/types.js" */
import { make, words } from "./dom.js";
import { biomeRow, symbol, typeRow } from "./legend.js";
import { LEVELS } from "./planets.js";

const FILTER_GROUPS = /** @type {const} */ (["type", "biome", "bonus", "artifact"]);

export class Filters {
  /**
   * @param {Parts} parts
   * @param {WorldData} world
   * @param {() => void} changed Called after the user changes a filter.
   */
  constructor(parts, world, changed) {
    this.parts = parts;
    this.names = world.names;
    this.level = this.parts.byId("level", HTMLSelectElement);
    this.form = this.parts.byId("filters", HTMLFormElement);
    /** @type {(profile: Profile) => boolean} */
    this.passes = () => true;

    for (let level = 1; level < LEVELS; level++) this.level.append(new Option(`Level ${level}+`, `${level}`));
    /** @type {Record<string, ((world: WorldData, index: number) => LegendRow) | undefined>} */
    const rows = { type: typeRow, biome: biomeRow };
    const groups = FILTER_GROUPS.filter((name) => world.names[name].length > 0).map((name) => {
      const boxes = world.names[name].map((value, index) => {
        const row = rows[name]?.(world, index);
        const box = make("input", { type: "checkbox", name, value });
        return make("label", {}, box, row ? symbol(world.style, row.draw) : "", words(value));
      });
      return make("fieldset", {}, make("legend", {}, name), ...boxes);
    });
    this.form.prepend(...groups);

    for (const control of [this.level, this.form]) {
      this.parts.on(control, "change", () => {
        this.readControls();
        changed();
      });
    }
    this.parts.onClick("show-all", () => {
      this.restore(new URLSearchParams());
      changed();
    });
  }

  get isAnyOn() {
    return Object.values(this.fields()).some(Boolean);
  }

  /** @type {(group: string) => string[]} */
  ticked(group) {
    return new FormData(this.form).getAll(group).map(String);
  }

  readControls() {
    const { names } = this;
    const leastLevel = Number(this.level.value);
    const [types, biomes, bonuses, artifacts] = FILTER_GROUPS.map((group) => this.ticked(group));
    /** @type {(ticked: string[], name: string) => boolean} */
    const allows = (ticked, name) => ticked.length === 0 || ticked.includes(name);
    this.passes = (profile) =>
      profile.level >= leastLevel &&
      allows(types, names.type[profile.type]) &&
      allows(biomes, names.biome[profile.biome]) &&
      allows(artifacts, profile.artifact?.type ?? "") &&
      bonuses.every((bonus) => profile.bonuses.some((own) => own === bonus));
    const count = types.length + biomes.length + bonuses.length + artifacts.length;
    this.parts.setText("filter-count", count > 0 ? `${count} on` : "");
  }

  /** @returns {Record<string, string>} */
  fields() {
    const groups = FILTER_GROUPS.map((group) => [group, `${this.ticked(group)}`]);
    return { level: this.level.value, ...Object.fromEntries(groups) };
  }

  /** @type {(fields: URLSearchParams) => void} */
  restore(fields) {
    this.level.value = fields.get("level") ?? "";
    if (this.level.selectedIndex < 0) this.level.value = "";
    for (const box of this.form.querySelectorAll("input"))
      box.checked = (fields.get(box.name) ?? "").split(",").includes(box.value);
    this.readControls();
  }
}
