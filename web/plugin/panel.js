// The plugin's panel. It starts the sections that apply, keeps them up to date, and lets them draw on the game's map.

/** @import { Context, Section } from "./section.js" */
import { messageOf } from "../runtime/core.js";
import { Camera } from "../viewer/camera.js";
import { make, partsOf } from "../viewer/dom.js";
import { Pen } from "../viewer/pen.js";
import { CALLS, home, whyUnavailable } from "./client.js";
import { Connection } from "./connection.js";
import { HighlightSection } from "./highlight-section.js";
import { HomeSection } from "./home-section.js";
import { MineSection } from "./mine-section.js";
import { Miner } from "./miner.js";
import styles from "./panel.css" with { type: "text" };
import markup from "./panel.html" with { type: "text" };
import { PlanSection } from "./plan-section.js";
import { ThreatSection } from "./threat-section.js";

const UPDATE_MILLISECONDS = 250;

/** @typedef {{id: string, name: string, calls: string[], type: new (context: Context) => Section}} Feature */

/** @type {Record<string, Feature>} */
const FEATURES = {
  home: { id: "home-section", name: "Choosing a home", calls: CALLS.mining, type: HomeSection },
  mine: { id: "mine-section", name: "Mining", calls: CALLS.mining, type: MineSection },
  plan: { id: "plan-section", name: "Planning", calls: [...CALLS.map, ...CALLS.empire], type: PlanSection },
  threats: { id: "threat-section", name: "Showing threats", calls: CALLS.empire, type: ThreatSection },
  highlight: { id: "highlight-section", name: "Highlighting", calls: CALLS.map, type: HighlightSection },
};

export class Panel {
  /**
   * @param {HTMLElement} container
   * @param {"choosing a home" | "playing"} purpose
   */
  constructor(container, purpose) {
    this.root = make("div", { className: "dfmap-plugin", innerHTML: markup });
    this.root.prepend(make("style", {}, styles));
    container.append(this.root);
    this.lifetime = new AbortController();
    this.parts = partsOf(this.root, this.lifetime.signal);
    // The game would take these keys for its own shortcuts.
    for (const type of /** @type {const} */ (["keydown", "keyup"]))
      this.parts.on(this.root, type, (event) => event.stopPropagation());
    this.releaseFocusAfterPointer();
    /** @type {Context | null} */
    this.context = null;
    /** @type {Map<Feature, Section>} */
    this.sections = new Map();
    /** @type {Set<string>} */
    this.notices = new Set();
    this.timer = 0;
    this.start(purpose).catch((error) => this.tell(`dfmap cannot read this game: ${messageOf(error)}`));
  }

  /** A control that was used with the pointer gives up the focus, so that the game's shortcuts keep working. */
  releaseFocusAfterPointer() {
    const { parts, root } = this;
    let isPointerInUse = false;
    for (const type of /** @type {const} */ (["pointerdown", "keydown"]))
      parts.on(root, type, () => {
        isPointerInUse = type === "pointerdown";
      });
    for (const type of /** @type {const} */ (["click", "change"]))
      parts.on(root, type, () => {
        const control = root.querySelector(type === "click" ? ":focus:not(select)" : ":focus");
        if (isPointerInUse && control instanceof HTMLElement) control.blur();
      });
  }

  /** @type {(purpose: string) => Promise<void>} */
  async start(purpose) {
    const problem = whyUnavailable("dfmap", CALLS.world);
    if (problem) return this.tell(problem);
    const connection = await Connection.open();
    if (this.lifetime.signal.aborted) return connection.close();
    const { parts } = this;
    const update = () => this.update();
    const camera = new Camera(connection.description.world);
    const context = { parts, connection, camera, miner: new Miner(connection), update };
    this.context = context;
    parts.byId("loading", HTMLElement).hidden = true;

    const { home: choosing, ...playing } = FEATURES;
    const isSpectator = "getHomeCoords" in df && !home();
    const forPlayer = isSpectator ? [playing.mine, playing.highlight] : Object.values(playing);
    for (const feature of purpose === "playing" ? forPlayer : [choosing]) {
      const unavailable = whyUnavailable(feature.name, feature.calls);
      if (unavailable) this.tell(unavailable);
      else this.attempt(feature, () => this.sections.set(feature, new feature.type(context)));
      parts.byId(feature.id, HTMLElement).hidden = !this.sections.has(feature);
    }
    // These run after the sections' own listeners, so that a click shows its effect at once.
    for (const type of /** @type {const} */ (["click", "change"])) parts.on(this.root, type, update);
    this.timer = setInterval(update, UPDATE_MILLISECONDS);
    update();
  }

  /** @type {(notice: string) => void} */
  tell(notice) {
    this.parts.byId("loading", HTMLElement).hidden = true;
    this.parts.setParagraphs("notices", [...this.notices.add(notice)]);
  }

  /** @type {(feature: Feature, work: () => void) => void} A fault in one section must not stop the others, or the game. */
  attempt({ name }, work) {
    try {
      work();
    } catch (error) {
      this.tell(`${name} failed: ${messageOf(error)}`);
    }
  }

  update() {
    for (const [feature, section] of this.sections) this.attempt(feature, () => section.update());
  }

  /** @type {(canvas: CanvasRenderingContext2D) => void} */
  draw(canvas) {
    if (!this.context) return;
    const { camera, connection } = this.context;
    const pen = new Pen(canvas, connection.description.world.style);
    canvas.save();
    try {
      follow(camera, canvas.canvas);
      canvas.setLineDash([]);
      for (const [feature, section] of this.sections) this.attempt(feature, () => section.draw?.(pen));
    } catch (error) {
      this.tell(`Drawing on the map is unavailable in this client: ${messageOf(error)}`);
    }
    canvas.restore();
  }

  close() {
    clearInterval(this.timer);
    this.lifetime.abort();
    for (const section of this.sections.values()) section.close?.();
    this.sections.clear();
    this.context?.miner.close();
    this.context?.connection.close();
    this.context = null;
    this.root.remove();
  }
}

/** @type {(camera: Camera, canvas: HTMLCanvasElement) => void} Gives the camera the same view as the game has. */
function follow(camera, { width, height }) {
  const viewport = ui.getViewport();
  const origin = viewport.worldToCanvasCoords({ x: 0, y: 0 });
  const zoom = viewport.worldToCanvasDist(1);
  // The game draws a planet at its cell's corner, and the camera draws it in the middle of the cell.
  const [x, y] = [0.5 + (width / 2 - origin.x) / zoom, 0.5 + (origin.y - height / 2) / zoom];
  Object.assign(camera, { x, y, zoom, width, height });
}
