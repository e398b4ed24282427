// Finding and drawing planets. A planet is known by its position in `records`.

/** @import { Camera } from "./camera.js" */
/** @import { Sort } from "./data.js" */
import { data, unpack } from "./data.js";
import { INK, TAKEN } from "./dom.js";
import { locationId } from "./hash.js";

/** Each planet that is drawn has at least this many square pixels of the screen. */
const ROOM = 220;

const records = unpack(data.planets?.records ?? "");
const sorts = data.planets?.sorts ?? [];
const levelStarts = [0];
for (const count of data.planets?.counts ?? []) levelStarts.push(levelStarts[levelStarts.length - 1] + 4 * count);

/** @type {(planet: number) => {x: number, y: number, sort: Sort}} */
export const planetAt = (planet) => ({ x: records[planet], y: records[planet + 1], sort: sorts[records[planet + 2]] });

/** @type {(test: (planet: number) => boolean) => number | null} */
function findPlanet(test) {
  for (let planet = 0; planet < records.length; planet += 4) if (test(planet)) return planet;
  return null;
}

/** @type {(x: number, y: number) => number | null} */
export const findByPlace = (x, y) => findPlanet((planet) => records[planet] === x && records[planet + 1] === y);

/** @type {(id: string) => number | null} From 64 hex digits. */
export function findById(id) {
  const tail = Number.parseInt(id.slice(56), 16) | 0;
  return findPlanet(
    (planet) => records[planet + 3] === tail && locationId(records[planet], records[planet + 1]) === id,
  );
}

/** @type {(level: number, x: number) => number} The first planet of a level that is not west of x. */
function firstFrom(level, x) {
  let [low, high] = [levelStarts[level] / 4, levelStarts[level + 1] / 4];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (records[4 * middle] < x) low = middle + 1;
    else high = middle;
  }
  return 4 * low;
}

/** By type: the distances of a polygon's corners, and how far it is turned. A plain planet is round. */
const SHAPES = [
  null,
  { corners: [1.35, 1.35, 1.35], turn: 0 },
  { corners: [1.25, 1.25, 1.25, 1.25], turn: 0.5 },
  { corners: [1.45, 0.95, 1.45, 0.95], turn: 0 },
  { corners: [1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], turn: 0 },
];

/** @type {(context: CanvasRenderingContext2D, type: number, x: number, y: number, radius: number) => void} */
export function fillShape(context, type, x, y, radius) {
  const shape = SHAPES[type];
  context.beginPath();
  if (!shape) context.arc(x, y, radius, 0, 2 * Math.PI);
  shape?.corners.forEach((reach, index) => {
    const angle = (2 * Math.PI * (index + shape.turn)) / shape.corners.length;
    context.lineTo(x + radius * reach * Math.sin(angle), y - radius * reach * Math.cos(angle));
  });
  context.fill();
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string) => void} */
export function strokeCircle(context, x, y, radius, colour) {
  context.strokeStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, reach: number) => void} */
export function strokeCross(context, x, y, reach) {
  context.strokeStyle = TAKEN;
  context.beginPath();
  for (const slant of [-reach, reach]) {
    context.moveTo(x - reach, y - slant);
    context.lineTo(x + reach, y + slant);
  }
  context.stroke();
}

/** The planets on the screen: the largest that pass the filter, as many as there is room for. */
export class Sky {
  constructor() {
    /** Whether each sort passes the filter. */
    this.passes = sorts.map(() => true);
    /** @type {number[]} The largest first. */
    this.shown = [];
    this.leastLevel = 0;
    /** Whether planets that pass were left out for lack of room. */
    this.crowded = false;
    this.leastRadius = 2;
  }

  /** @type {(test: (sort: Sort) => boolean) => void} */
  filter(test) {
    this.passes = sorts.map(test);
  }

  /** @type {(planet: number) => number} */
  radiusOf(planet) {
    const level = sorts[records[planet + 2]][0];
    return this.leastRadius * (1 + 0.7 * Math.max(0, Math.min(6, level - this.leastLevel)));
  }

  /** @type {(camera: Camera) => void} */
  choose(camera) {
    const [west, east] = [camera.worldX(-20), camera.worldX(camera.width + 20)];
    const [south, north] = [camera.worldY(camera.height + 20), camera.worldY(-20)];
    [this.shown, this.leastLevel, this.crowded] = [[], 0, false];
    // Room is counted in the blocks of the screen that have planets, since the rest may be unscanned.
    const blocks = new Set();
    for (let level = levelStarts.length - 2; level >= 0 && !this.crowded; level--) {
      const found = [];
      const [end, most] = [firstFrom(level, east), (8 * camera.width * camera.height) / ROOM];
      for (
        let planet = firstFrom(level, west);
        planet < end && (found.length < most || !this.shown.length);
        planet += 4
      ) {
        const y = records[planet + 1];
        if (y < south || y > north || !this.passes[records[planet + 2]]) continue;
        found.push(planet);
        blocks.add((Math.floor((records[planet] * camera.zoom) / 32) << 12) + Math.floor((y * camera.zoom) / 32));
      }
      const room = Math.max(200, (blocks.size * 32 * 32) / ROOM) - this.shown.length;
      this.crowded = found.length > room;
      // A level is shown whole or not at all, unless little else would be left.
      if (this.crowded && 50 * this.shown.length > room) this.leastLevel = level + 1;
      else {
        const stride = Math.ceil(found.length / room);
        for (const planet of found) if ((records[planet + 3] >>> 0) % stride === 0) this.shown.push(planet);
        if (this.crowded) this.leastLevel = level;
      }
    }
    this.leastRadius = this.crowded ? 1.6 : Math.max(1.6, Math.min(5, 1.2 + 3 * Math.sqrt(camera.zoom)));
  }

  /** @type {(context: CanvasRenderingContext2D, camera: Camera) => void} */
  draw(context, camera) {
    context.lineWidth = 1.3;
    for (const planet of this.shown) {
      const [, type, , biome, , origin, taken] = sorts[records[planet + 2]];
      const [x, y, radius] = [
        camera.screenX(records[planet]),
        camera.screenY(records[planet + 1]),
        this.radiusOf(planet),
      ];
      context.fillStyle = data.colours.biome[biome];
      fillShape(context, type, x, y, radius);
      if (origin) strokeCircle(context, x, y, 1.4 * radius + 4, INK);
      if (taken) strokeCross(context, x, y, radius + 2);
    }
  }

  /** @type {(camera: Camera, left: number, top: number, slack: number) => number | null} */
  under(camera, left, top, slack) {
    let [nearest, least] = [/** @type {number | null} */ (null), slack];
    for (const planet of this.shown) {
      const away = Math.hypot(camera.screenX(records[planet]) - left, camera.screenY(records[planet + 1]) - top);
      if (away - this.radiusOf(planet) < least) [nearest, least] = [planet, away - this.radiusOf(planet)];
    }
    return nearest;
  }
}
