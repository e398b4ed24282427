// The files that the player drops on the page, and the files that the page saves.

/** @import { FileKind } from "../generated/types.js" */
/** @import { Core } from "../runtime/core.js" */
/** @import { Explorer } from "./explorer.js" */
import { messageOf, split } from "../runtime/core.js";
import { counted, download } from "../viewer/dom.js";
import { byId, onClick, setParagraphs } from "./page.js";
import { picture } from "./picture.js";

/** A map file is about this large when it has as many planets as the explorer can hold. */
const MAX_FILE_BYTES = 250e6;
/** The core tells a file's kind from this many bytes at its start. */
const BYTES_TO_INSPECT = 200_000;

/** @typedef {{file: File, kind: FileKind}} SortedFile */

/** @type {(take: (files: File[]) => void) => void} Calls `take` with the files that are dropped, or chosen in the picker. */
export function watchDroppedFiles(take) {
  const picker = byId("file", HTMLInputElement);
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}

/**
 * Picks the file to open as a world, if there is one. If `needsWorld` is true, some file is picked in any case, and
 * opening it then says what is wrong.
 * @type {(core: Core, files: File[], needsWorld: boolean) => Promise<{worldFile?: File, others: SortedFile[]}>}
 */
export async function sortFiles(core, files, needsWorld) {
  const sorted = [];
  for (const file of files) {
    const start = new Uint8Array(await file.slice(0, BYTES_TO_INSPECT).arrayBuffer());
    sorted.push({ file, kind: core.ask({ ask: "identify" }, start).value });
  }
  const world = sorted.find(({ kind }) => kind === "configuration") ?? (needsWorld ? sorted[0] : undefined);
  return { worldFile: world?.file, others: sorted.filter((other) => other !== world) };
}

/** @type {(explorer: Explorer, file: File, contents: Uint8Array<ArrayBuffer>) => Promise<string[]>} */
async function addMap(explorer, file, contents) {
  const { map, scan, viewer } = explorer;
  const worker = explorer.startWorker();
  worker.onProgress = ({ task, done, unit }) => explorer.tell(`${task} ${file.name}: ${counted(done, unit)}…`);
  try {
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

/** @type {(explorer: Explorer, file: SortedFile) => Promise<string[]>} Returns the messages to show about the file. */
async function addFile(explorer, { file, kind }) {
  if (kind === "configuration") return [`${file.name} was not opened, because only one world can be open at a time.`];
  if (file.size > MAX_FILE_BYTES) return [`${file.name}: it is larger than 250 MB, which is the limit`];
  const contents = new Uint8Array(await file.arrayBuffer());
  return kind === "empire" ? explorer.empire.open(file.name, contents) : addMap(explorer, file, contents);
}

/** @type {(explorer: Explorer, files: SortedFile[]) => Promise<void>} Each file is added whole or not at all. */
export async function addFiles(explorer, files) {
  const told = [];
  await explorer.restored;
  for (const file of files) {
    explorer.tell(...told, `Checking ${file.file.name}…`);
    told.push(...(await addFile(explorer, file).catch((error) => [messageOf(error)])));
  }
  explorer.tell(...told);
  if (
    explorer.empire.file &&
    files.every(({ kind }) => kind === "empire") &&
    told.length === 1 &&
    !explorer.viewer.isDestroyed
  )
    byId("empire-section", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** @type {(explorer: Explorer) => Promise<void>} */
async function saveMap(explorer) {
  const { value: lengths, bytes } = await explorer.map.remote.ask({ ask: "export" });
  const names = lengths.map((_, index) => `${explorer.title}${lengths.length > 1 ? `-${index + 1}` : ""}.json`);
  for (const [index, part] of split(bytes, lengths).entries())
    download(new Blob([part], { type: "application/json" }), names[index]);
  explorer.tell(
    `Saved ${names.join(", ")}. You can import the map in the game's Settings pane, or with \`dfmap import\`.`,
  );
}

/** @type {(explorer: Explorer) => Promise<void>} */
async function savePicture(explorer) {
  const name = `${explorer.title}.png`;
  explorer.tell(`Drawing ${name}…`);
  download(await picture(explorer.viewer, explorer.title), name);
  const secret = explorer.empire.file ? "your planets" : explorer.settings.choices.party && "all of the players' homes";
  const advice = secret ? ` The picture shows exactly where ${secret} are, so keep it to yourself.` : "";
  explorer.tell(`Saved ${name}.${advice}`);
}

/** @type {(explorer: Explorer) => Promise<void>} */
async function forgetScan(explorer) {
  const { worlds, name, reopen } = explorer.setup;
  const { universe } = explorer.description;
  await explorer.map.update();
  if (!(await worlds.mayForgetScan(name, universe))) return;
  await explorer.close();
  await worlds.forgetScan(universe).finally(reopen);
}

/** @type {(explorer: Explorer) => void} */
export function watchFileButtons(explorer) {
  /** @type {(id: string, action: (explorer: Explorer) => Promise<void>) => void} */
  const onPress = (id, action) => onClick(id, () => action(explorer).catch((error) => explorer.tell(messageOf(error))));
  onPress("save-map", saveMap);
  onPress("save-picture", savePicture);
  onClick("add-map", () => byId("file", HTMLInputElement).click());
  onClick("forget", () => forgetScan(explorer).catch((error) => setParagraphs("settings-message", [messageOf(error)])));
}
