// The page's state, and the loop that draws it.

import { Camera } from "./camera.js";
import { data } from "./data.js";
import { BACKGROUND, byId, contextOf, figure, place, words } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { Overlay } from "./overlay.js";
import { markChosenHome, say, showCard, showFilters, showHeader, showHomes, showLegend } from "./panel.js";
import { findById, findByPlace, planetAt, ShownPlanets } from "./planets.js";
import { Terrain, terrainAt } from "./terrain.js";

/** An opening plays in this long. */
const PLAYING_MILLISECONDS = 20_000;
const ADDRESS_DELAY_MILLISECONDS = 120;
/** The colouring's name in the address, which is that of its flag. */
const COLOURING_FIELD = "layer";

const screenCanvas = byId("map", HTMLCanvasElement);
const slider = byId("time", HTMLInputElement);
const mainContext = contextOf(screenCanvas);
const mainCamera = new Camera();
const shown = new ShownPlanets();
const overlay = new Overlay(mainContext, mainCamera);

const state = {
  terrain: new Terrain(data.colouring),
  /** @type {[number, number] | null} */
  pointer: null,
  /** @type {number | null} */
  selected: null,
  /** @type {number | null} */
  home: null,
  /** @type {number | null} When the opening would have started, while it is playing. */
  playingSince: null,
  frameAsked: false,
  addressTimer: 0,
};

function redraw() {
  if (!state.frameAsked) requestAnimationFrame(drawFrame);
  state.frameAsked = true;
}

function viewChanged() {
  redraw();
  // Browsers limit how often the address may change.
  clearTimeout(state.addressTimer);
  state.addressTimer = setTimeout(() => {
    const { colouring } = state.terrain;
    const colouringField = colouring === data.colouring ? "" : `&${COLOURING_FIELD}=${colouring}`;
    history.replaceState(null, "", mainCamera.fragment() + colouringField);
  }, ADDRESS_DELAY_MILLISECONDS);
}

function drawFrame() {
  state.frameAsked = false;
  if (mainCamera.flight) {
    mainCamera.advance();
    viewChanged();
  }
  mainContext.resetTransform();
  mainContext.fillStyle = BACKGROUND;
  mainContext.fillRect(0, 0, screenCanvas.width, screenCanvas.height);
  const complete = state.terrain.draw(mainContext, mainCamera);
  screenCanvas.ariaBusy = `${!complete || mainCamera.flight !== null}`;

  mainContext.scale(screenCanvas.width / mainCamera.width, screenCanvas.height / mainCamera.height);
  overlay.rims();
  drawOpening();
  shown.choose(mainCamera);
  shown.draw(mainContext, mainCamera);
  overlay.targets();
  overlay.homes();
  const planet = (state.pointer && shown.under(mainCamera, ...state.pointer, 7)) ?? state.selected;
  if (planet !== null) overlay.range(planet, shown.radiusOf(planet));
  overlay.scale();

  showCard(planet, planet === state.selected);
  showStatus();
  if (!complete || state.playingSince !== null) redraw();
}

function drawOpening() {
  const opening = state.home === null ? null : data.homes[state.home].opening;
  byId("timeline", HTMLElement).hidden = !opening;
  if (!opening) return;
  if (state.playingSince !== null) {
    slider.valueAsNumber = (opening.seconds * (performance.now() - state.playingSince)) / PLAYING_MILLISECONDS;
    if (slider.valueAsNumber >= opening.seconds) state.playingSince = null;
  }
  const time = slider.valueAsNumber;
  overlay.opening(opening, time);
  const stillToCapture = opening.moves.filter((move) => move.captures && move.arrives > time).length;
  const stillToAbandon = opening.moves.filter((move) => move.abandons && move.time > time).length;
  const owned = opening.owned.length - stillToCapture + stillToAbandon;
  const clock = `${Math.floor(time / 3600)}:${`${Math.floor(time / 60) % 60}`.padStart(2, "0")}`;
  byId("clock", HTMLElement).textContent = `${clock} h · ${owned} owned`;
  byId("play", HTMLElement).textContent = state.playingSince === null ? "Play" : "Pause";
}

/** Without a pointer, as on a phone, the cursor is the middle of the view. */
function showStatus() {
  const [left, top] = state.pointer ?? [mainCamera.width / 2, mainCamera.height / 2];
  const [x, y] = [Math.floor(mainCamera.worldX(left)), Math.floor(mainCamera.worldY(top))];
  const { perlin, space, biome, canSpawn, isScanned } = terrainAt(x, y);
  const facts = [
    words(data.names.space[space]),
    `perlin ${perlin}`,
    data.names.biome[biome],
    canSpawn && "spawn band",
    !isScanned && "unscanned",
  ];
  byId("cursor", HTMLElement).textContent = [place([x, y]), ...facts].filter(Boolean).join(" · ");
  const hidden = shown.isCrowded ? `: level ${shown.leastLevel} and up, zoom in for more` : "";
  byId("detail", HTMLElement).textContent = data.planets
    ? `${figure(shown.planets.length)} planets shown${hidden}`
    : "";
}

/** @type {(index: number | null) => void} */
function chooseHome(index) {
  state.home = index;
  state.playingSince = null;
  markChosenHome(index);
  if (index !== null) {
    const { at, opening } = data.homes[index];
    const places = [at, ...(opening?.moves ?? []).map((move) => move.to)];
    const [xs, ys] = [0, 1].map((axis) => places.map((taken) => taken[axis]));
    const [x, y, zoom] = mainCamera.fitting([
      Math.min(...xs) - 50,
      Math.min(...ys) - 50,
      Math.max(...xs) + 50,
      Math.max(...ys) + 50,
    ]);
    mainCamera.fly(x, y, 0.85 * zoom);
    state.selected = null;
    slider.max = `${opening?.seconds ?? 0}`;
    state.playingSince = opening ? performance.now() : null;
  }
  viewChanged();
}

function togglePlaying() {
  const done = (slider.valueAsNumber / Number(slider.max)) % 1;
  state.playingSince = state.playingSince === null ? performance.now() - done * PLAYING_MILLISECONDS : null;
  redraw();
}

/** @type {(text: string) => {start: string, end: string} | null} A whole id, or one like 0000416de3..a7de. */
function parseId(text) {
  const digits = text.toLowerCase().replace(/^0x/, "");
  if (/^[0-9a-f]{64}$/.test(digits)) return { start: "", end: digits };
  const match = digits.match(/^([0-9a-f]{8,60})(?:\.{2,}|…)([0-9a-f]{4,56})$/);
  return match && { start: match[1], end: match[2] };
}

/** @type {(text: string) => {x: number, y: number} | null} X,Y, with or without brackets, or a link. */
function parsePlace(text) {
  const match = text.match(/^(?:.*searchCenter=)?[([]?\s*(-?\d+)\s*[, ]\s*(-?\d+)\s*[)\]]?$/);
  const [x, y] = [Number(match?.[1]), Number(match?.[2])];
  const isOnPlane = x === (x | 0) && y === (y | 0);
  return isOnPlane ? { x, y } : null;
}

/** @type {(text: string) => string} Goes to a coordinate or an id, or says why not. */
function goTo(text) {
  const id = parseId(text);
  const at = parsePlace(text);
  if (id) state.selected = findById(id.start, id.end);
  else if (at) state.selected = findByPlace(at.x, at.y);
  else return "Enter X,Y, or a planet's id: 64 hex digits, or shortened like 0000416de3..a7de.";
  const target = state.selected === null ? at : planetAt(state.selected);
  if (!target) return "No planet on this page has that id.";
  mainCamera.fly(target.x + 0.5, target.y + 0.5, Math.max(mainCamera.zoom, 0.6));
  return "";
}

/** @type {(name: string | null) => void} */
function setColouring(name) {
  const colouring = name === "space" || name === "biome" ? name : data.colouring;
  if (colouring !== state.terrain.colouring) state.terrain = new Terrain(colouring);
  showLegend(colouring);
  redraw();
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  mainCamera.restore(fields);
  setColouring(fields.get(COLOURING_FIELD));
}

function resize() {
  [mainCamera.width, mainCamera.height] = [screenCanvas.clientWidth || 1, screenCanvas.clientHeight || 1];
  screenCanvas.width = Math.round(mainCamera.width * devicePixelRatio);
  screenCanvas.height = Math.round(mainCamera.height * devicePixelRatio);
  redraw();
}

showHeader();
showHomes(chooseHome);
showFilters((test) => {
  shown.filter(test);
  redraw();
});
watchGestures(screenCanvas, mainCamera, {
  moved: viewChanged,
  pointed(at) {
    state.pointer = at;
    redraw();
  },
  clicked(left, top, slack) {
    const home = overlay.homeUnder(left, top, 2);
    if (home === null) state.selected = shown.under(mainCamera, left, top, slack);
    else chooseHome(home);
    redraw();
  },
  cancelled() {
    state.selected = null;
    chooseHome(null);
  },
});
byId("go", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  say(goTo(byId("where", HTMLInputElement).value.trim()));
  viewChanged();
});
byId("colourings", HTMLFormElement).addEventListener("change", ({ target }) => {
  setColouring(target instanceof HTMLInputElement ? target.value : null);
  viewChanged();
});
byId("play", HTMLElement).addEventListener("click", togglePlaying);
byId("stop", HTMLElement).addEventListener("click", () => chooseHome(null));
slider.addEventListener("input", () => {
  state.playingSince = null;
  redraw();
});
addEventListener("hashchange", readAddress);
addEventListener("resize", resize);
resize();
readAddress();
