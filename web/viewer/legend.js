// The map's legend. It lists only what is in view.

/** @import { Parts } from "./dom.js" */
/** @import { Camera, Point } from "./camera.js" */
/** @import { ShownPlanets } from "./shown.js" */
/** @import { Terrain } from "./terrain.js" */
/** @import { ShapeGroup, Style, WorldData } from "../generated/types.js" */
import { KIND_SHIFT } from "./cells.js";
import { contextOf, make, words } from "./dom.js";
import { Pen } from "./pen.js";
import { drawSymbol } from "./shapes.js";

export const SYMBOL_SIDE = 18;
/** @type {Point} */
const SYMBOL_MIDDLE = [SYMBOL_SIDE / 2, SYMBOL_SIDE / 2];
const SWATCH_SIDE = 14;

/** @typedef {{name: string, draw: (pen: Pen) => void}} LegendRow */

/** @type {(style: Style, draw: LegendRow["draw"]) => HTMLCanvasElement} */
export function symbol(style, draw) {
  const canvas = make("canvas", { className: "symbol", width: 2 * SYMBOL_SIDE, height: 2 * SYMBOL_SIDE });
  const context = contextOf(canvas);
  context.scale(2, 2);
  draw(new Pen(context, style));
  return canvas;
}

/** @type {(world: WorldData, type: number) => LegendRow} */
export function typeRow({ names }, type) {
  return { name: words(names.type[type]), draw: (pen) => pen.planet(type, SYMBOL_MIDDLE, 5, pen.colours.text) };
}

/** @type {(world: WorldData, biome: number) => LegendRow} */
export function biomeRow({ names, style }, biome) {
  return { name: names.biome[biome], draw: (pen) => pen.planet(0, SYMBOL_MIDDLE, 5, style.biomeColours[biome]) };
}

/** @type {(terrain: Terrain, name: string, code: number) => LegendRow} */
function swatchRow({ look, cells }, name, code) {
  const draw = (/** @type {Pen} */ pen) => {
    const image = new ImageData(SWATCH_SIDE, SWATCH_SIDE);
    const pixels = new Int32Array(image.data.buffer);
    for (const index of pixels.keys()) {
      const patternIndex = Math.floor(index / SWATCH_SIDE) * look.patternSide + (index % SWATCH_SIDE);
      pixels[index] = look.palette[code | look.pattern[patternIndex]];
    }
    const swatch = make("canvas", { width: SWATCH_SIDE, height: SWATCH_SIDE });
    contextOf(swatch).putImageData(image, 0, 0);
    pen.context.drawImage(swatch, 2, 2);
    pen.context.beginPath();
    pen.context.rect(2, 2, SWATCH_SIDE, SWATCH_SIDE);
    pen.stroke(code & cells.flags.inBand ? pen.colours.gold : pen.colours.border, 1);
  };
  return { name, draw };
}

/** @type {(terrain: Terrain, camera: Camera) => LegendRow[]} */
function terrainRows(terrain, camera) {
  const seen = terrain.visible(camera);
  const { inBand, unscanned, leftOut, outside } = terrain.cells.flags;
  const kinds = camera.world.names[terrain.colouring].flatMap((name, kind) =>
    seen.kinds & (1 << kind) ? [swatchRow(terrain, words(name), kind << KIND_SHIFT)] : [],
  );
  const shades = { "spawn band": inBand, unscanned, "left out": leftOut, "outside the world": outside };
  const used = Object.entries(shades).filter(([, flag]) => seen.flags & flag);
  return [...kinds, ...used.map(([name, flag]) => swatchRow(terrain, name, flag))];
}

/** @type {(shown: ShownPlanets, world: WorldData) => LegendRow[]} */
function planetRows(shown, world) {
  const profiles = [...new Set(shown.planets.map((planet) => planet.profile))];
  const used = (/** @type {"type" | "biome"} */ fact) =>
    [...world.names[fact].keys()].filter((value) => profiles.some((profile) => profile[fact] === value));
  const rows = [
    ...used("type").map((type) => typeRow(world, type)),
    ...used("biome").map((biome) => biomeRow(world, biome)),
  ];
  for (const name of ["placed", "revealed"]) {
    if (profiles.some(({ origin }) => origin === name))
      rows.push({ name, draw: (pen) => pen.revealedRing(SYMBOL_MIDDLE, 2) });
  }
  if (profiles.some(({ isTaken }) => isTaken))
    rows.push({ name: "taken", draw: (pen) => pen.takenCross(SYMBOL_MIDDLE, 3) });
  return rows;
}

/** @type {(group: ShapeGroup) => LegendRow} */
function shapeRow({ name, colour, shapes: [shape] }) {
  const isNumbered = shape.is === "arrow" && shape.step !== null;
  return {
    name: isNumbered ? `${name}, and its step` : name,
    draw: (pen) => drawSymbol(pen, shape, colour, SYMBOL_MIDDLE),
  };
}

export class Legend {
  /** @param {Parts} parts */
  constructor(parts) {
    this.parts = parts;
    /** @type {LegendRow[]} */
    this.rows = [];
    this.listed = "";
  }

  /** @type {(terrain: Terrain, shown: ShownPlanets, camera: Camera, groups: ShapeGroup[]) => void} */
  show(terrain, shown, camera, groups) {
    const { world } = camera;
    this.rows = [...groups.map(shapeRow), ...terrainRows(terrain, camera), ...planetRows(shown, world)];
    const listed = `${terrain.colouring} ${this.rows.map(({ name }) => name)}`;
    if (listed === this.listed) return;
    this.listed = listed;
    const items = this.rows.map(({ name, draw }) => make("li", {}, symbol(world.style, draw), name));
    this.parts.byId("legend", HTMLElement).replaceChildren(...items);
  }
}
