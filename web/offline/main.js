// The script of the page that `dfmap render` writes. It shows the data that src/draw/render/page/ has put into the
// document. After a change here or in web/viewer/, run `npm run bundle`.

/** @import { Lattice, PageData } from "../generated/types.js" */
/** @import { GradientSource } from "../viewer/noise.js" */
import { pageAddress, readFields } from "../viewer/address.js";
import { partsOf, unpack } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";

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

const { byId } = partsOf(document);
/** @type {PageData} */
const page = JSON.parse(byId("data", HTMLScriptElement).text);
document.title = `${page.world.title} · dfmap`;
const viewer = new Viewer(byId("window", HTMLElement), page.world, gradientsOf(page.lattice), pageAddress);
viewer.isPartial = page.isPartial;
viewer.setNotices(page.notices);
viewer.setCoverage(page.coverage);
if (page.planets) viewer.addPlanets(page.planets);
viewer.setHomes(page.homes);
if (!readFields().has("zoom")) {
  if (page.chosenHome && !viewer.home) viewer.showHome(page.chosenHome, null);
  // The text under the map takes some of its height. So draw that text first, and then fit the view to the map.
  viewer.drawFrame(0);
  viewer.scene.measure();
  viewer.camera.restore(readFields());
}
