// The map viewer, which the offline page and the explorer share. It tracks what the user has chosen, and keeps those
// choices in the address.

/** @import { Coord, HomeRow, HomeList, OpeningData, PlanetTable, Rect, ShapeGroup, WorldData } from "../generated/types.js" */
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
import { PlanetList } from "./planet-list.js";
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
/** Two clicks that come this close together may be a double click. */
const DOUBLE_CLICK_MILLISECONDS = 600;

/** A viewer dispatches "change" after the user has changed the view or any choice. */
export class Viewer extends EventTarget {
  /**
   * Adds a viewer to `container`, and fills the container with it. The container's document or shadow root must have
   * the viewer's styles. To put a viewer into a page that lacks them, use `embedViewer`.
   * @param {Element | ShadowRoot} container
   * @param {WorldData} world
   * @param {GradientSource} gradientAt
   * @param {Address} address
   */
  constructor(container, world, gradientAt, address) {
    super();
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
    /** @type {Coord | null} The selected place. If the viewer has no planet there, it shows a pin. */
    this.selected = null;
    /** @type {Coord | null} */
    this.home = null;
    /** Whether the user has chosen a home whose opening has not arrived yet. */
    this.awaitsOpening = false;
    /** @type {OpeningData | null} A plan that belongs to no home in the list, such as a route from an empire. */
    this.plan = null;
    /** @type {ShapeGroup[]} Shapes that are drawn besides the world's own and the opening's. */
    this.moreShapes = [];
    /** @type {{time: number, selected: Coord | null, ends: Coord[]}} What was chosen before the latest clicks. */
    this.beforeClicks = { time: -Infinity, selected: null, ends: [] };
    this.planetList = new PlanetList(this);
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

  /** The homes are on the map only while their list is open. */
  get drawnHomes() {
    return this.parts.byId("homes-section", HTMLDetailsElement).open ? this.homes.homes : [];
  }

  /** @type {(name: string, controls: Node) => void} Puts more controls where viewer.html has a slot of this name. */
  fillSlot(name, controls) {
    this.root.querySelector(`slot[name=${name}]`)?.replaceWith(controls);
  }

  /** @type {(table: PlanetTable) => void} */
  addPlanets(table) {
    this.scene.planets.add(table);
    this.planetList.update();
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
    this.homes.show(list, this.home);
    this.showOpeningAgain();
  }

  /** Call this when the chosen home has been given the opening that it lacked. */
  showArrivedOpening() {
    this.showOpeningAgain();
    if (this.home && this.awaitsOpening) this.change(() => this.flyToOpening());
  }

  showOpeningAgain() {
    if (this.playback.opening) this.playback.setOpening(this.plan ?? this.homes.at(this.home)?.opening ?? null);
    else this.showHome(this.home, this.address.read().get("time"));
    this.redraw();
  }

  /** @type {(plan: OpeningData, movesView: boolean) => void} Shows a whole plan, in place of any home's opening. */
  showPlan(plan, movesView) {
    this.showHome(null, null);
    this.plan = plan;
    this.playback.setOpening(plan);
    this.playback.start(plan.seconds);
    this.scene.measure();
    if (movesView) this.flyToPlaces(plan.moves.flatMap((move) => [move.from, move.to]));
    this.changed();
  }

  /** @type {(shapes: ShapeGroup[]) => void} */
  setShapes(shapes) {
    this.moreShapes = shapes;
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
    for (const id of ["filters-section", "list-section"]) this.parts.byId(id, HTMLElement).hidden = !hasPlanets;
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
      clicked: (point, slack, isTap) => this.click(point, slack, isTap),
      doubleClicked: () => {
        this.select(this.beforeClicks.selected ?? this.selected);
        this.ruler.ends = this.beforeClicks.ends;
      },
      showedEverything: () => this.flyTo(this.world.view),
    });
    onSubmit("go", () => this.goTo(byId("where", HTMLInputElement).value.trim()));
    on(byId("where", HTMLInputElement), "input", () => this.tell(""));
    onClick("message-close", () => this.close(() => this.tell("")));
    onClick("ruler", () => this.change(() => this.ruler.set(!this.ruler.isOn)));
    onClick("card-close", () => this.close(() => this.select(null)));
    onClick("stop", () => this.close(() => this.showHome(null, null)));
    on(byId("colourings", HTMLFormElement), "change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.change(() => this.setColouring(target.value));
    });
    on(treeOf(this.root), "keydown", ({ key, target }) => {
      if (key !== "Escape") return;
      this.tell("");
      if (target === byId("where", HTMLInputElement)) return;
      if (this.ruler.isOn) this.change(() => this.ruler.set(false));
      else this.change(() => (this.selected ? this.select(null) : this.showHome(null, null)));
    });
    on(byId("homes-section", HTMLElement), "toggle", () => this.redraw());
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

  /** @type {(point: Point, slack: number, isTap?: boolean) => void} */
  click(point, slack, isTap) {
    const time = performance.now();
    const isSecond = time - this.beforeClicks.time < DOUBLE_CLICK_MILLISECONDS;
    this.beforeClicks = isSecond
      ? { ...this.beforeClicks, time: -Infinity }
      : { time, selected: this.selected, ends: this.ruler.ends };
    const { planet, home } = this.scene.pick(point, slack);
    /** @type {Coord | null} */
    const at = planet ? [planet.x, planet.y] : null;
    if (this.ruler.isOn) this.change(() => this.ruler.add(at ?? home?.at ?? this.camera.cellUnder(point)));
    else if (home) this.chooseHome(home);
    // A mouse shows the terrain under it all the time. A finger cannot, so a tap on the ground leaves a pin.
    else this.change(() => this.select(at ?? (isTap ? this.camera.cellUnder(point) : null)));
  }

  /** @type {(message: string) => void} Shows a message above the map, or removes it. */
  tell(message) {
    this.parts.setText("message", message);
    this.parts.byId("message-close", HTMLElement).hidden = !message;
  }

  /** @type {(text: string) => void} */
  goTo(text) {
    const found = findPlace(text, this.scene.planets);
    this.tell(typeof found === "string" ? found : "");
    if (typeof found !== "string") this.visit(found);
  }

  /** @type {(at: Coord) => void} Selects a place, and flies there. */
  visit(at) {
    this.jump(() => {
      this.select(at);
      this.camera.fly(at[0] + 0.5, at[1] + 0.5, Math.max(this.camera.zoom, 0.6));
    });
  }

  /** @type {(bounds: Rect) => void} */
  flyTo(bounds) {
    this.jump(() => this.camera.fly(...this.camera.fitting(bounds)));
  }

  /** @type {(places: Coord[]) => void} */
  flyToPlaces(places) {
    if (places.length === 0) return;
    const [xs, ys] = [0, 1].map((axis) => places.map((at) => at[axis]));
    const bounds = [Math.min(...xs) - 50, Math.min(...ys) - 50, Math.max(...xs) + 50, Math.max(...ys) + 50];
    const [x, y, zoom] = this.camera.fitting(bounds);
    this.camera.fly(x, y, 0.85 * zoom);
  }

  /** Shows the chosen home and, once it is known, the area of its opening. */
  flyToOpening() {
    const { at, opening } = this.homes.at(this.home) ?? {};
    this.awaitsOpening = !opening;
    if (at && opening) this.flyToPlaces([at, ...opening.moves.flatMap((move) => [move.from, move.to])]);
    else if (at) this.camera.fly(at[0] + 0.5, at[1] + 0.5, this.camera.zoom);
  }

  /** @type {(home: HomeRow) => void} */
  chooseHome({ at }) {
    this.jump(() => {
      this.select(null);
      this.showHome(at, null);
      this.flyToOpening();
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
    this.plan = null;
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
    this.tell("");
    const fields = this.address.read();
    this.select(parseCoords(fields.get("planet"))[0] ?? null);
    this.showHome(parseCoords(fields.get("home"))[0] ?? null, fields.get("time"));
    this.setColouring(fields.get("layer"));
    for (const part of [this.camera, this.filters, this.ruler]) part.restore(fields);
    this.announceChange();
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
      ...(isAwaited ? {} : { time: this.home && !playback.isPlaying ? `${playback.time}` : "" }),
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
    this.announceChange();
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

  announceChange() {
    this.redraw();
    this.planetList.update();
    this.dispatchEvent(new Event("change"));
  }

  changed() {
    this.announceChange();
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
    const wasPlaying = playback.isPlaying;
    playback.advance();
    if (wasPlaying && !playback.isPlaying) this.changed();
    const selected = this.selected && scene.planets.at(this.selected);
    const pin = selected ? null : this.selected;
    const planet = this.selected ? selected : ((pointer && scene.pick(pointer, POINTER_SLACK).planet) ?? null);
    const cursor = camera.cellUnder(pointer ?? camera.middle);
    const hasCrosshair = !pointer && this.canvas.matches(":focus-visible");
    const ruler = this.ruler.reading(pointer || hasCrosshair ? cursor : null);
    const { opening, time } = playback;
    const shapes = [...this.world.overlay, ...this.moreShapes, ...(opening?.overlay ?? [])];
    const choices = {
      shapes,
      pin,
      passes: this.filters.passes,
      homes: this.drawnHomes,
      opening,
      time: opening ? time : Infinity,
      planet,
      ruler,
      hasCrosshair,
    };
    const isStill = scene.draw(choices, budget) && !camera.flight;

    this.canvas.ariaBusy = `${!isStill}`;
    const isOnRight = camera.screenX(pin?.[0] ?? planet?.x ?? -Infinity) > 0.6 * camera.width;
    if (pin) this.card.showPlace(pin, scene.cells.describe(...pin), isOnRight);
    else this.card.show(planet, planet === selected, isOnRight);
    if (isStill) this.legend.show(scene.terrain, scene.shown, camera, shapes);
    this.parts.setText("cursor", [place(cursor), ...scene.cells.describe(...cursor)].join(" · "));
    this.parts.setText("detail", this.ruler.isOn ? `Ruler: ${ruler.length || "choose two places"}` : this.shownText());
    if (!isStill || playback.isPlaying) this.redraw();
  }

  shownText() {
    const { shown, planets, cells } = this.scene;
    if (!cells.scanned && planets.count === 0) return "";
    if (shown.planets.length === 0 && this.filters.isAnyOn) return "0 planets shown: none in view matches the filters";
    const crowded = shown.isCrowded ? `: level ${shown.leastLevel} and up, zoom in for more` : "";
    return `${counted(shown.planets.length, "planet")} shown${crowded}${this.isPartial ? " · others left out" : ""}`;
  }
}
