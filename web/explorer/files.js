// Saving the map and its picture as files, and adding map files to the map.

import { messageOf, split } from "../runtime/core.js";
/** @import { Explorer } from "./explorer.js" */
import { counted, make } from "../viewer/dom.js";
import { byId, onClick, setParagraphs } from "./page.js";
import { picture } from "./picture.js";
import { forgetPieces } from "./saved.js";

/** A map file is about this large when it has as many planets as the explorer can hold. */
const MAX_MAP_BYTES = 250e6;
/** A download's data is released after this long, by which time the download has begun. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** @type {(blob: Blob, name: string) => void} */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @type {(...texts: string[]) => void} */
function tell(...texts) {
  setParagraphs("files-message", texts);
  byId("files-section", HTMLDetailsElement).open = true;
  byId("files-message", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** @type {(explorer: Explorer) => Promise<void>} */
async function saveMap({ map, viewer }) {
  const { value: lengths, bytes } = await map.remote.ask({ ask: "export" });
  const names = lengths.map((_, index) => `${viewer.world.title}${lengths.length > 1 ? `-${index + 1}` : ""}.json`);
  for (const [index, part] of split(bytes, lengths).entries())
    download(new Blob([part], { type: "application/json" }), names[index]);
  tell(`Saved ${names.join(", ")}. You can import the map in the game's Settings pane, or with \`dfmap import\`.`);
}

/** @type {(explorer: Explorer) => Promise<void>} */
async function savePicture({ viewer, description }) {
  const name = `${description.pictureTitle}.png`;
  tell(`Drawing ${name}…`);
  download(await picture(viewer, description.pictureTitle), name);
  tell(`Saved ${name}.`);
}

/** @type {(explorer: Explorer, file: File) => Promise<string[]>} Returns the messages to show about the file. */
async function addMap(explorer, file) {
  if (file.size > MAX_MAP_BYTES) throw new Error(`${file.name}: it is larger than 250 MB, which is the limit`);
  const { map, scan, viewer } = explorer;
  const worker = explorer.startWorker();
  worker.onProgress = ({ task, done, unit }) => tell(`${task} ${file.name}: ${counted(done, unit)}…`);
  try {
    const contents = new Uint8Array(await file.arrayBuffer());
    const { bytes, warnings } = await worker.ask({ ask: "import", name: file.name }, contents);
    await map.update();
    const before = viewer.scene.planets.count;
    await map.add(bytes);
    await map.update();
    if (scan.state === "running") scan.setAim(scan.aim);
    return [`Checked ${file.name}, and added ${counted(viewer.scene.planets.count - before, "planet")}.`, ...warnings];
  } finally {
    worker.stop();
  }
}

/**
 * Adds map files to the map. Each file is added whole or not at all.
 * @param {Explorer} explorer
 * @param {File[]} files
 * @param {(file: File) => Promise<boolean>} openAsWorld Called for a file that could not be added as a map. If this
 *   throws, the file is a faulty configuration, and that error is shown instead of the map's error.
 */
export async function addFiles(explorer, files, openAsWorld) {
  const told = [];
  for (const file of files) {
    tell(...told, `Checking ${file.name}…`);
    try {
      told.push(...(await addMap(explorer, file)));
    } catch (error) {
      try {
        if (await openAsWorld(file)) return;
        told.push(messageOf(error));
      } catch (configurationError) {
        told.push(messageOf(configurationError));
      }
    }
  }
  tell(...told);
}

/** @type {(explorer: Explorer) => void} */
export function watchFileButtons(explorer) {
  const { scan, map } = explorer;
  /** @type {(id: string, action: () => Promise<void>) => void} */
  const onPress = (id, action) => onClick(id, () => action().catch((error) => tell(messageOf(error))));
  onPress("save-map", () => saveMap(explorer));
  onPress("save-picture", () => savePicture(explorer));
  onClick("add-map", () => byId("file", HTMLInputElement).click());
  onPress("forget", async () => {
    if (!confirm("Delete this world's scan from this browser?")) return;
    scan.pause();
    map.remote.stop();
    await map.update();
    await forgetPieces(map.universe);
    location.reload();
  });
}
