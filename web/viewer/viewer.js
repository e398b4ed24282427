// The map viewer, which the offline page and the explorer share. It tracks what the user has chosen, and keeps those
// choices in the address.

/** @import { Coord, HomeRow, HomeList, PlanetTable, Rect, WorldData } from "../generated/types.js" */
/** @import { GradientSource } from "./noise.js" */
/** @import { Point } from "./camera.js" */
/** @import { Address } from "./address.js" */
import { parseCoords } from "./address.js";
import { Card } from "./card.js";
import { counted, make, partsOf, place, treeOf } from "./dom.js";
import { Filters } from "./filters.js";
import { watchGestures } from "./gestures.js";
import { Homes } from "./homes.js";
import { Legend } from "./legend.js";
import { Playback } from "./playback.js";
import { Ruler } from "./ruler.js";
import { Scene } from "./scene.js";
import { findPlace } from "./search.js";
import { Terrain } from "./terrain.js";
import markup from "./viewer.html" with { type: "text" };

/** The address is written this long after the last change, because browsers limit how often it may change. */
const ADDRESS_DELAY_MILLISECONDS = 120;
/** The pointer picks a planet from this many pixels beyond its edge. */
const POINTER_SLACK = 7;

export class Viewer {
  /**
   * Adds a viewer to `container`, and fills the container with it. The container's document or shadow root must have
   * the viewer's styles. To put a viewer into a page that lacks them, use `embedViewer`.
   * @param {Element | ShadowRoot} container
   * @param {WorldData} world
   * @param {GradientSource} gradientAt
   * @param {Address} address
   */
  constructor(container, world, gradientAt, address) {
    this.root = make("div", { id: "viewer-frame", innerHTML: markup });
    container.append(this.root);
    /** Aborted when the viewer is destroyed, which removes all of its listeners. */
    this.lifetime = new AbortController();
    const parts = partsOf(this.root, this.lifetime.signal);
    this.parts = parts;
    this.address = address;
    this.world = world;
    this.canvas = this.parts.byId("map", HTMLCanvasElement);
    this.scene = new Scene(this.canvas, world, gradientAt);
    this.camera = this.scene.camera;
    this.card = new Card(parts, world);
    this.legend = new Legend(parts);
    this.ruler = new Ruler(parts);
    this.filters = new Filters(parts, world, () => this.changed());
    this.playback = new Playback(parts, () => this.changed());
    this.homes = new Homes(parts, (home) => this.chooseHome(home));
    /** @type {Point | null} */
    this.pointer = null;
    /** @type {Coord | null} The selected planet's place. The viewer may not have been given that planet yet. */
    this.selected = null;
    /** @type {Coord | null} */
    this.home = null;
    /** Whether some scanned planets were left out before the viewer was given the rest. */
    this.isPartial = false;
    this.isFrameRequested = false;
    this.addressTimer = 0;

    this.parts.setText("title", world.title);
    this.showFacts();
    this.listen();
    this.restore();
  }

  /** Removes the viewer and its listeners. It then draws nothing more, and leaves the address alone. */
  destroy() {
    this.lifetime.abort();
    this.root.remove();
  }

  get isDestroyed() {
    return this.lifetime.signal.aborted;
  }

  /** @type {(name: string, controls: Node) => void} Puts more controls where viewer.html has a slot of this name. */
  fillSlot(name, controls) {
    this.root.querySelector(`slot[name=${name}]`)?.replaceWith(controls);
  }

  /** @type {(table: PlanetTable) => void} */
  addPlanets(table) {
    this.scene.planets.add(table);
    this.showFacts();
  }

  /** @type {(coverage: string | null) => void} If the coverage is null, nothing is marked as unscanned. */
  setCoverage(coverage) {
    this.scene.cells.setCoverage(coverage);
    this.scene.terrain.repaint();
    this.showFacts();
  }

  /** @type {(list: HomeList) => void} */
  setHomes(list) {
    const wasShown = this.playback.opening !== null;
    this.homes.show(list, this.home);
    if (wasShown) this.playback.setOpening(this.homes.at(this.home)?.opening ?? null);
    else this.showHome(this.home, this.address.read().get("time"));
    this.redraw();
  }

  /** @type {(notices: string[]) => void} */
  setNotices(notices) {
    this.parts.setParagraphs("notices", notices);
  }

  showFacts() {
    const { planets, cells } = this.scene;
    const hasPlanets = cells.scanned !== null || planets.count > 0;
    const facts = [...this.world.facts, hasPlanets ? counted(planets.count, "planet") : "terrain only"];
    this.parts
      .byId("facts", HTMLElement)
      .replaceChildren(...facts.flatMap((fact) => [" · ", make("span", {}, fact)]).slice(1));
    this.parts.byId("filters-section", HTMLElement).hidden = !hasPlanets;
    this.filters.level.disabled = !hasPlanets;
    this.redraw();
  }

  listen() {
    const { byId, on, onClick, onSubmit } = this.parts;
    const { signal } = this.lifetime;
    watchGestures(this.parts, this.camera, {
      moved: () => this.changed(),
      pointed: (point) => {
        this.pointer = point;
        this.redraw();
      },
      clicked: (point, slack) => this.click(point, slack),
      showedEverything: () => this.flyTo(this.world.view),
    });
    onSubmit("go", () => this.goTo(byId("where", HTMLInputElement).value.trim()));
    onClick("ruler", () => this.change(() => this.ruler.set(!this.ruler.isOn)));
    onClick("card-close", () => this.close(() => this.select(null)));
    onClick("stop", () => this.close(() => this.showHome(null, null)));
    on(byId("colourings", HTMLFormElement), "change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.change(() => this.setColouring(target.value));
    });
    on(treeOf(this.root), "keydown", ({ key, target }) => {
      if (key !== "Escape" || target === byId("where", HTMLInputElement)) return;
      if (this.ruler.isOn) this.change(() => this.ruler.set(false));
      else this.change(() => (this.selected ? this.select(null) : this.showHome(null, null)));
    });
    on(this.canvas, "focus", () => this.redraw());
    on(this.canvas, "blur", () => this.redraw());
    this.address.watch(() => this.restore(), signal);
    const resizes = new ResizeObserver(() => {
      this.scene.measure();
      this.drawFrame();
    });
    resizes.observe(this.canvas);
    signal.onabort = () => resizes.disconnect();
  }

  /** @type {(point: Point, slack: number) => void} */
  click(point, slack) {
    const { planet, home } = this.scene.pick(point, slack);
    /** @type {Coord | null} */
    const at = planet ? [planet.x, planet.y] : null;
    if (this.ruler.isOn) this.change(() => this.ruler.add(at ?? home?.at ?? this.camera.cellUnder(point)));
    else if (home) this.chooseHome(home);
    else this.change(() => this.select(at));
  }

  /** @type {(text: string) => void} */
  goTo(text) {
    const found = findPlace(text, this.scene.planets);
    this.parts.setText("message", typeof found === "string" ? found : "");
    if (typeof found === "string") return;
    this.jump(() => {
      this.select(this.scene.planets.at(found) && found);
      this.camera.fly(found[0] + 0.5, found[1] + 0.5, Math.max(this.camera.zoom, 0.6));
    });
  }

  /** @type {(bounds: Rect) => void} */
  flyTo(bounds) {
    this.jump(() => this.camera.fly(...this.camera.fitting(bounds)));
  }

  /** @type {(home: HomeRow) => void} */
  chooseHome({ at, opening }) {
    const places = [at, ...(opening?.moves ?? []).flatMap((move) => [move.from, move.to])];
    const [xs, ys] = [0, 1].map((axis) => places.map((taken) => taken[axis]));
    const bounds = [Math.min(...xs) - 50, Math.min(...ys) - 50, Math.max(...xs) + 50, Math.max(...ys) + 50];
    this.jump(() => {
      this.select(null);
      this.showHome(at, null);
      const [x, y, zoom] = this.camera.fitting(bounds);
      this.camera.fly(x, y, 0.85 * zoom);
    });
    this.homes.reveal();
  }

  /** @type {(at: Coord | null) => void} */
  select(at) {
    this.selected = at;
  }

  /**
   * Shows the home's opening at `time`. Without a time, the opening plays from its start.
   * @type {(at: Coord | null, time: string | null) => void}
   */
  showHome(at, time) {
    this.home = at;
    this.homes.mark(at);
    this.playback.setOpening(this.homes.at(at)?.opening ?? null);
    this.playback.start(/^\d{1,9}$/.test(time ?? "") ? Number(time) : null);
    // The clock's text takes room from the map.
    this.playback.advance();
    this.scene.measure();
  }

  /** @type {(name: string | null) => void} */
  setColouring(name) {
    const { scene } = this;
    const colouring = name === "space" || name === "biome" ? name : this.world.colouring;
    if (colouring !== scene.terrain.colouring) scene.terrain = new Terrain(scene.cells, colouring);
    for (const radio of this.parts.byId("colourings", HTMLFormElement).querySelectorAll("input"))
      radio.checked = radio.value === colouring;
  }

  /** Restores the view, the selection and the filters from the address. */
  restore() {
    clearTimeout(this.addressTimer);
    this.parts.setText("message", "");
    const fields = this.address.read();
    this.select(parseCoords(fields.get("planet"))[0] ?? null);
    this.showHome(parseCoords(fields.get("home"))[0] ?? null, fields.get("time"));
    this.setColouring(fields.get("layer"));
    for (const part of [this.camera, this.filters, this.ruler]) part.restore(fields);
    this.redraw();
  }

  /** @type {(how: "push" | "replace") => void} */
  save(how) {
    clearTimeout(this.addressTimer);
    const { playback } = this;
    const { colouring } = this.scene.terrain;
    const isAwaited = this.home !== null && !playback.opening;
    const fields = {
      ...this.camera.fields(),
      planet: `${this.selected ?? ""}`,
      home: `${this.home ?? ""}`,
      ...(isAwaited ? {} : { time: playback.opening && !playback.isPlaying ? `${playback.time}` : "" }),
      ...this.filters.fields(),
      ...this.ruler.fields(),
      layer: colouring === this.world.colouring ? "" : colouring,
    };
    if (!this.isDestroyed) this.address.write(fields, how);
  }

  /** @type {(action: () => void) => void} Runs an action as a new entry in the history, so that Back undoes it. */
  jump(action) {
    this.save("replace");
    action();
    this.save("push");
    this.redraw();
  }

  /** @type {(action: () => void) => void} */
  change(action) {
    action();
    this.changed();
  }

  /**
   * Closes a panel. Its close button had the focus, so the map takes the focus.
   * @type {(action: () => void) => void}
   */
  close(action) {
    this.change(action);
    this.canvas.focus();
  }

  changed() {
    this.redraw();
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.save("replace"), ADDRESS_DELAY_MILLISECONDS);
  }

  redraw() {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame(() => {
      this.isFrameRequested = false;
      if (!this.isDestroyed) this.drawFrame();
    });
  }

  /**
   * `budget` is the milliseconds that the terrain may take. The default fits in one frame.
   * @type {(budget?: number) => void}
   */
  drawFrame(budget) {
    const { scene, camera, playback, pointer } = this;
    camera.advance();
    playback.advance();
    const selected = this.selected && scene.planets.at(this.selected);
    const planet = (pointer && scene.pick(pointer, POINTER_SLACK).planet) ?? selected;
    const cursor = camera.cellUnder(pointer ?? camera.middle);
    const hasCrosshair = !pointer && this.canvas.matches(":focus-visible");
    const ruler = this.ruler.reading(pointer || hasCrosshair ? cursor : null);
    const { opening, time } = playback;
    const choices = {
      passes: this.filters.passes,
      homes: this.homes.homes,
      opening,
      time,
      planet,
      ruler,
      hasCrosshair,
    };
    const isStill = scene.draw(choices, budget) && !camera.flight;

    this.canvas.ariaBusy = `${!isStill}`;
    this.card.show(planet, planet === selected, !!planet && camera.screenX(planet.x) > 0.6 * camera.width);
    if (isStill) this.legend.show(scene.terrain, scene.shown, camera);
    this.parts.setText("cursor", [place(cursor), ...scene.cells.describe(...cursor)].join(" · "));
    this.parts.setText("detail", this.ruler.isOn ? `Ruler: ${ruler.length || "choose two places"}` : this.shownText());
    if (!isStill || playback.isPlaying) this.redraw();
  }

  shownText() {
    const { shown, planets, cells } = this.scene;
    if (!cells.scanned && planets.count === 0) return "";
    const crowded = shown.isCrowded ? `: level ${shown.leastLevel} and up, zoom in for more` : "";
    return `${counted(shown.planets.length, "planet")} shown${crowded}${this.isPartial ? " · others left out" : ""}`;
  }
}
