// A world's settings. The address holds them, so that they can be shared, and the browser saves them with the world.

/** @import { Choices } from "../generated/types.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Entry } from "./saved.js" */
import { messageOf } from "../runtime/core.js";
import { readFields, writeFields } from "../viewer/address.js";
import { withCommas } from "../viewer/dom.js";
import { byId, on, onClick, onSubmit, setParagraphs, setText } from "./page.js";

/** The id of the control for each field of the address that changes how homes are ranked. */
const CHOICE_CONTROLS = { for: "goal", pace: "pace", horizon: "horizon", needs: "needs", party: "party" };
const ADDRESS_FIELDS = [...Object.keys(CHOICE_CONTROLS), "seed", "radius", "engine"];

/** @type {(entry: Entry | undefined) => void} Adds the saved settings that the address does not give. */
export function withSavedSettings(entry) {
  const missing = ADDRESS_FIELDS.filter((name) => !readFields().has(name));
  writeFields(Object.fromEntries(missing.map((name) => [name, entry?.settings[name] ?? ""])), "replace");
}

/** @type {(id: string) => HTMLSelectElement | HTMLInputElement} */
const controlOf = (id) => (id === "needs" ? byId(id, HTMLInputElement) : byId(id, HTMLSelectElement));

/** @type {(text: string | null) => number | null} */
const wholeNumber = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : null);

export class Settings {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    const { goals, usualGoal } = explorer.description;
    const options = goals.map(({ name, isScored }) => new Option(isScored ? `${name} (scored)` : name, name));
    byId("goal", HTMLSelectElement).append(...options);
    for (const [name, id] of Object.entries(CHOICE_CONTROLS)) {
      const control = controlOf(id);
      on(control, "change", () => this.set({ [name]: control.value === usualGoal ? "" : control.value.trim() }));
    }
    onClick("start-elsewhere", () =>
      this.set({ seed: this.seed === null ? `${Math.floor(Math.random() * 1e6)}` : "" }),
    );
    addEventListener("popstate", () => this.read(), { signal: explorer.viewer.lifetime.signal });
    /** @type {Choices} */
    this.choices = { goal: "" };
    /** @type {number | null} */
    this.seed = null;
    this.watchGameUrl();
    this.watchForm();
    this.offerNewerWorld();
  }

  /** @type {(changes: Record<string, string>) => Promise<void>} */
  save(changes) {
    const { worlds, name } = this.explorer.setup;
    return worlds.change(name, ({ settings }) => ({ settings: { ...settings, ...changes } }));
  }

  /** @type {(changes: Record<string, string>) => void} */
  set(changes) {
    writeFields(changes, "replace");
    this.save(changes);
    this.read();
  }

  /** Makes the controls, the ranking and the scan follow the address. */
  read() {
    const { explorer } = this;
    const fields = readFields();
    const [goal, pace, horizon, needs, party] = Object.entries(CHOICE_CONTROLS).map(([name, id]) => {
      const control = controlOf(id);
      const usual = name === "for" ? explorer.description.usualGoal : "";
      control.value = fields.get(name) ?? usual;
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = usual;
      return control.value;
    });
    /** @type {Choices} */
    const choices = {
      goal,
      pace: wholeNumber(pace),
      horizon: wholeNumber(horizon),
      needs: needs || null,
      party: party || null,
    };
    try {
      setParagraphs("needs-message", []);
      explorer.setup.core.ask({ ask: "checkChoices", choices });
    } catch (error) {
      setParagraphs("needs-message", [`This need is not used: ${messageOf(error)}`]);
      choices.needs = null;
    }
    const { value: usual } = explorer.setup.core.ask({ ask: "checkChoices", choices: { goal } });
    setText("usual-pace", `${usual.pace} (usual)`);
    setText("usual-horizon", `${usual.horizon} (usual)`);
    const seed = wholeNumber(fields.get("seed"));
    setText("start-elsewhere", seed === null ? "Scan somewhere else" : "Scan the best area again");
    const isChanged = JSON.stringify([choices, seed]) !== JSON.stringify([this.choices, this.seed]);
    const isMoved = seed !== this.seed;
    Object.assign(this, { choices, seed });
    if (isChanged) explorer.useChoices(isMoved);
  }

  watchGameUrl() {
    const { ranking, description, setup } = this.explorer;
    // The game's address is not kept in the page's, where whoever shares that could make the links lead anywhere.
    const url = byId("game-url", HTMLInputElement);
    url.value = setup.entry.settings.gameUrl ?? "";
    url.placeholder = description.gameUrl ?? url.placeholder;
    const useAddress = () => setParagraphs("game-url-message", ranking.setGameUrl(url.value.trim()));
    useAddress();
    on(url, "input", () => {
      useAddress();
      this.save({ gameUrl: url.value });
    });
  }

  watchForm() {
    const { description, setup, map } = this.explorer;
    const radius = byId("radius", HTMLInputElement);
    const engine = byId("engine", HTMLSelectElement);
    radius.value = setup.source.radius ?? "";
    radius.placeholder = withCommas(description.world.radius);
    engine.value = readFields().get("engine") ?? "";
    if (engine.selectedIndex < 0) engine.value = "";
    onSubmit("settings", () => this.reopenWith(radius.value.trim(), engine.value));
    onClick("use-radius", () => this.reopenWith(`${map.outgrown?.radius}`, engine.value));
  }

  /** Offers to reopen the world once another tab has changed its file or its radius. */
  offerNewerWorld() {
    const { setup } = this.explorer;
    onClick("use-newer", () => {
      // Without this field, the world opens with the radius that the other tab saved.
      writeFields({ radius: "" }, "replace");
      setup.reopen();
    });
    const showChange = (/** @type {MessageEvent} */ { data }) => {
      if (data === setup.name) byId("newer-world", HTMLElement).hidden = false;
    };
    setup.worlds.changes.addEventListener("message", showChange, { signal: this.explorer.viewer.lifetime.signal });
  }

  /** @type {(radius: string, engine: string) => Promise<void>} */
  async reopenWith(radius, engine) {
    const { worlds, source, name, reopen } = this.explorer.setup;
    try {
      const { entry } = await worlds.inspect({ ...source, radius: radius || null });
      await worlds.change(name, () => ({ about: entry.about }));
      await this.save({ radius, engine });
      if (radius !== (source.radius ?? "")) worlds.changes.postMessage(name);
      writeFields({ radius, engine }, "replace");
      await reopen();
    } catch (error) {
      setParagraphs("settings-message", [messageOf(error)]);
    }
  }
}
