// The viewer that the offline page and the explorer share: what is chosen, and how the address keeps it.

/** @import { Coord, GradientSource, Home, HomeList, PlanetTable, Point, Rect, World } from "./types.js" */
import { parseCoords, readFields, writeFields } from "./address.js";
import { Card } from "./card.js";
import { byId, counted, make, onClick, onSubmit, place, setParagraphs, setText } from "./dom.js";
import { Filters } from "./filters.js";
import { watchGestures } from "./gestures.js";
import { Homes } from "./homes.js";
import { Legend } from "./legend.js";
import { Playback } from "./playback.js";
import { Ruler } from "./ruler.js";
import { Scene } from "./scene.js";
import { findPlace } from "./search.js";
import { Terrain } from "./terrain.js";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MILLISECONDS = 120;
const POINTER_SLACK = 7;

export class Viewer {
  /**
   * @param {World} world
   * @param {GradientSource} gradientAt
   */
  constructor(world, gradientAt) {
    this.world = world;
    this.canvas = byId("map", HTMLCanvasElement);
    this.scene = new Scene(this.canvas, world, gradientAt);
    this.camera = this.scene.camera;
    this.card = new Card(world);
    this.legend = new Legend();
    this.ruler = new Ruler();
    this.filters = new Filters(world, () => this.changed());
    this.playback = new Playback(() => this.changed());
    this.homes = new Homes((home) => this.chooseHome(home));
    /** @type {Point | null} */
    this.pointer = null;
    /** @type {Coord | null} The selected planet and the chosen home. Either may be yet to arrive. */
    this.selected = null;
    /** @type {Coord | null} */
    this.home = null;
    /** Whether planets that match no control here were left out. */
    this.isPartial = false;
    this.isFrameAsked = false;
    this.addressTimer = 0;

    document.title = `${world.title} · dfmap`;
    setText("title", world.title);
    this.showFacts();
    this.listen();
    this.restore();
  }

  /** @type {(table: PlanetTable) => void} */
  addPlanets(table) {
    this.scene.planets.add(table);
    this.showFacts();
  }

  /** @type {(coverage: string | null) => void} Without one, nothing is marked as unscanned. */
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
    else this.showHome(this.home, readFields().get("time"));
    this.redraw();
  }

  /** @type {(notices: string[]) => void} */
  setNotices(notices) {
    setParagraphs("notices", notices);
  }

  showFacts() {
    const { planets, cells } = this.scene;
    const hasPlanets = cells.scanned !== null || planets.count > 0;
    const facts = [...this.world.facts, hasPlanets ? counted(planets.count, "planet") : "terrain only"];
    byId("facts", HTMLElement).replaceChildren(...facts.flatMap((fact) => [" · ", make("span", {}, fact)]).slice(1));
    byId("filters-section", HTMLElement).hidden = !hasPlanets;
    this.filters.level.disabled = !hasPlanets;
    this.redraw();
  }

  listen() {
    watchGestures(this.canvas, this.camera, {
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
    byId("colourings", HTMLFormElement).addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) this.change(() => this.setColouring(target.value));
    });
    addEventListener("keydown", ({ key, target }) => {
      if (key !== "Escape" || target === byId("where", HTMLInputElement)) return;
      if (this.ruler.isOn) this.change(() => this.ruler.set(false));
      else this.change(() => (this.selected ? this.select(null) : this.showHome(null, null)));
    });
    for (const name of ["focus", "blur"]) this.canvas.addEventListener(name, () => this.redraw());
    addEventListener("popstate", () => this.restore());
    new ResizeObserver(() => {
      this.scene.measure();
      this.drawFrame();
    }).observe(this.canvas);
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
    setText("message", typeof found === "string" ? found : "");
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

  /** @type {(home: Home) => void} */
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

  /** @type {(at: Coord | null, time: string | null) => void} Without a time, its opening plays. */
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
    for (const radio of byId("colourings", HTMLFormElement).querySelectorAll("input"))
      radio.checked = radio.value === colouring;
  }

  /** Shows what the address says. */
  restore() {
    clearTimeout(this.addressTimer);
    setText("message", "");
    const fields = readFields();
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
    writeFields(fields, how);
  }

  /** @type {(action: () => void) => void} Does something that Back undoes. */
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

  /** @type {(action: () => void) => void} Closes a panel, whose button had the focus. */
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
    if (this.isFrameAsked) return;
    this.isFrameAsked = true;
    requestAnimationFrame(() => {
      this.isFrameAsked = false;
      this.drawFrame();
    });
  }

  /** @type {(budget?: number) => void} The terrain may take that many milliseconds, or else a frame's share. */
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
    setText("cursor", [place(cursor), ...scene.cells.describe(...cursor)].join(" · "));
    setText("detail", this.ruler.isOn ? `Ruler: ${ruler.length || "choose two places"}` : this.shownText());
    if (!isStill || playback.isPlaying) this.redraw();
  }

  shownText() {
    const { shown, planets, cells } = this.scene;
    if (!cells.scanned && planets.count === 0) return "";
    const crowded = shown.isCrowded ? `: level ${shown.leastLevel} and up, zoom in for more` : "";
    return `${counted(shown.planets.length, "planet")} shown${crowded}${this.isPartial ? " · others left out" : ""}`;
  }
}
