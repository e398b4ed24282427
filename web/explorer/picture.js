// A PNG of the map as it is on the screen, with its title, homes, legend and notes.

/** @import { Viewer } from "../viewer/viewer.js" */
import { contextOf, make, place } from "../viewer/dom.js";
import { SYMBOL_SIDE } from "../viewer/legend.js";
import { Pen } from "../viewer/pen.js";
import { byId } from "./page.js";

/** In CSS pixels. */
const MARGIN = 24;
const HEADER = 84;
const COLUMN = 290;
const HOME_HEIGHT = 26;
const LEGEND_ROW_HEIGHT = 22;
const NOTE_HEIGHT = 20;

/** @type {(viewer: Viewer, title: string) => Promise<Blob>} */
export async function picture(viewer, title) {
  do await new Promise(requestAnimationFrame);
  while (viewer.camera.flight || !viewer.scene.terrain.isRead);
  // During a scan the map may never be completely painted, so draw one last frame with no time limit.
  viewer.drawFrame(Infinity);

  const { camera, world, legend } = viewer;
  const homes = viewer.drawnHomes;
  const { opening } = viewer.playback;
  const notes = [...(opening ? [opening.outcome] : []), ...(homes.length > 0 ? viewer.homes.notes : [])];
  const columnHeight = HOME_HEIGHT * (homes.length + 1) + LEGEND_ROW_HEIGHT * Math.ceil(legend.rows.length / 2);
  const width = camera.width + COLUMN + 3 * MARGIN;
  const notesTop = HEADER + Math.max(camera.height, columnHeight);
  const height = notesTop + NOTE_HEIGHT * notes.length + MARGIN;
  const ratio = viewer.canvas.width / camera.width;
  const canvas = make("canvas", { width: Math.round(ratio * width), height: Math.round(ratio * height) });
  const context = contextOf(canvas);
  const pen = new Pen(context, world.style);
  const { background, border, text, faintText } = pen.colours;
  context.fillStyle = background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(viewer.canvas, Math.round(ratio * MARGIN), Math.round(ratio * HEADER));
  context.scale(ratio, ratio);
  context.beginPath();
  context.rect(MARGIN, HEADER, camera.width, camera.height);
  pen.stroke(border, 1);

  /** @type {(words: string, at: number[], room: number, font: string, colour: string) => void} */
  const write = (words, [x, y], room, font, colour) => {
    Object.assign(context, { font: `${font} system-ui, sans-serif`, fillStyle: colour });
    Object.assign(context, { textAlign: "left", textBaseline: "middle" });
    context.fillText(words, x, y, room);
  };
  write(title, [MARGIN, 34], width - 2 * MARGIN, "bold 26px", text);
  write(byId("facts", HTMLElement).textContent, [MARGIN, 63], width - 2 * MARGIN, "13px", faintText);

  const left = camera.width + 2 * MARGIN;
  for (const [index, home] of homes.entries()) {
    const top = HEADER + 12 + HOME_HEIGHT * index;
    pen.badge([left + 10, top], `${home.number ?? "•"}`);
    write(place(home.at), [left + 28, top], 128, "13px", text);
    write(home.result, [left + 164, top], COLUMN - 164, "13px", faintText);
  }
  const legendTop = HEADER + (homes.length > 0 ? HOME_HEIGHT * (homes.length + 1) : 0);
  for (const [index, { name, draw }] of legend.rows.entries()) {
    context.save();
    context.translate(left + (index % 2) * (COLUMN / 2), legendTop + LEGEND_ROW_HEIGHT * (index >> 1));
    draw(pen);
    write(name, [SYMBOL_SIDE + 6, SYMBOL_SIDE / 2], COLUMN / 2 - SYMBOL_SIDE - 10, "13px", text);
    context.restore();
  }
  for (const [index, note] of notes.entries())
    write(note, [MARGIN, notesTop + NOTE_HEIGHT * (index + 1)], width - 2 * MARGIN, "13px", faintText);
  return pngOf(canvas);
}

/** @type {(canvas: HTMLCanvasElement) => Promise<Blob>} */
export function pngOf(canvas) {
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the browser could not make the picture")))),
  );
}
