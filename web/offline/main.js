// The page that `dfmap render` writes: the viewer, on what src/draw/render/page/ has put into the document.

/** @import { Coord, GradientSource, HomeList, PlanetTable, World } from "../viewer/types.js" */
import { readFields } from "../viewer/address.js";
import { byId, unpack } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";

/**
 * The corners of one octave's lattice, by column and then by row. Each byte is a position in `gradients`.
 * @typedef {{scale: number, corner: Coord, columns: number, rows: number, perlin: string, biomebase: string}} Octave
 * @typedef {{gradients: Coord[], octaves: Octave[]}} Lattice
 */

/**
 * @typedef {object} Page
 * @property {World} world
 * @property {Lattice} lattice
 * @property {string | null} coverage
 * @property {PlanetTable | null} planets
 * @property {boolean} isPartial Whether some scanned planets may be left out.
 * @property {string[]} notices
 * @property {HomeList} homes
 * @property {Coord | null} chosenHome The one whose opening was asked for.
 */

/** @type {(lattice: Lattice) => GradientSource} */
function gradientsOf({ gradients, octaves }) {
  const tables = octaves.map((octave) => ({
    ...octave,
    perlin: unpack(octave.perlin),
    biomebase: unpack(octave.biomebase),
  }));
  return (noise, x, y, scale) => {
    const table = tables.find((octave) => octave.scale === scale);
    if (!table) return null;
    const column = (x - table.corner[0]) / scale;
    const row = (y - table.corner[1]) / scale;
    const isHeld = column >= 0 && column < table.columns && row >= 0 && row < table.rows;
    return isHeld ? gradients[table[noise][column * table.rows + row]] : null;
  };
}

/** @type {Page} */
const page = JSON.parse(byId("data", HTMLScriptElement).text);
const viewer = new Viewer(page.world, gradientsOf(page.lattice));
viewer.isPartial = page.isPartial;
viewer.setNotices(page.notices);
viewer.setCoverage(page.coverage);
if (page.planets) viewer.addPlanets(page.planets);
viewer.setHomes(page.homes);
if (!readFields().has("zoom")) {
  if (page.chosenHome && !viewer.home) viewer.showHome(page.chosenHome, null);
  // The first view is fitted to the room that is left once the lines under the map have their text.
  viewer.drawFrame(0);
  viewer.scene.measure();
  viewer.camera.restore(readFields());
}
