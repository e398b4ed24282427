// Loads the core, and shows the world that the address names, or else the start screen. The page never reloads itself,
// so it keeps working without a network.

/** @import { Program, Source } from "../runtime/remote.js" */
import { HAS_RELAXED_SIMD, messageOf, startCore } from "../runtime/core.js";
import { programOf, Workers } from "../runtime/remote.js";
import { readFields } from "../viewer/address.js";
import { showCrash } from "./crash.js";
import { Explorer } from "./explorer.js";
import { addFiles, sortFiles, watchDroppedFiles } from "./files.js";
import { byId, onClick, onSubmit, setText } from "./page.js";
import { canSave, loadEntry } from "./saved.js";
import { withSavedSettings } from "./settings.js";
import { addressOf, StartScreen } from "./start.js";
import { textSource, Worlds } from "./worlds.js";

/** This much of a file is read. It is one byte more than the core accepts, so the core can tell that a file is too long. */
const CONFIGURATION_BYTES = 100_000_001;
/** After a change to one of these fields of the address, the world is opened afresh. */
const OPENING_FIELDS = ["world", "radius", "engine", "workers"];

const openingFields = () => JSON.stringify(OPENING_FIELDS.map((name) => readFields().get(name)));

/** @type {(name: string) => Promise<Response>} */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

/** @returns {Promise<Program>} */
async function loadProgram() {
  const core = download(HAS_RELAXED_SIMD ? "dfmap.wasm" : "dfmap-without-relaxed-simd.wasm");
  const worker = download("worker.js").then((response) => response.text());
  return programOf(...(await Promise.all([WebAssembly.compileStreaming(core), worker])));
}

async function main() {
  const [program, isSaving] = await Promise.all([loadProgram(), canSave()]);
  const core = await startCore(program.module, { onCrash: showCrash });
  const { value: welcome } = core.ask({ ask: "welcome" });
  const worlds = new Worlds(new Workers(program, showCrash), welcome.presets, isSaving);
  const start = new StartScreen(welcome, worlds);
  /** @type {Explorer | null} */
  let explorer = null;
  let shownFields = "";
  let showing = Promise.resolve();

  async function showAddress() {
    await explorer?.close();
    explorer = null;
    const typed = readFields().get("world");
    shownFields = openingFields();
    if (!typed) return start.show();
    const name = welcome.presets.find((preset) => preset === typed.toLowerCase()) ?? typed;
    const found = await worlds.sourceOf(name);
    if (!found)
      throw new Error(`No preset is called "${name}", and this browser has no such world. Open its world file.`);
    withSavedSettings(isSaving ? await loadEntry(name) : undefined);
    shownFields = openingFields();
    const source = { ...found, radius: readFields().get("radius") || null };
    core.ask({ ask: "open", file: source.file, radius: source.radius }, source.bytes);
    const entry = await worlds.visit(name, core.ask({ ask: "describe" }).value);
    start.hide();
    explorer = new Explorer({ program, core, welcome, worlds, name, entry, source, reopen: show, choose });
  }

  /** Shows what the address names. One change of screen waits for the previous change. */
  function show() {
    showing = showing.then(showAddress).catch((error) => start.refuse(error));
    return showing;
  }

  /** @type {(source: Source) => Promise<void>} Saves a world, and opens it. Fails if the source is not a world. */
  async function choose(source) {
    history.pushState(null, "", addressOf(await worlds.add(source)));
    await show();
  }

  /** @type {(files: File[]) => Promise<void>} A world is opened first, and the other files are then added to it. */
  async function take(files) {
    const { worldFile, others } = await sortFiles(core, files, explorer === null);
    if (worldFile) {
      const bytes = new Uint8Array(await worldFile.slice(0, CONFIGURATION_BYTES).arrayBuffer());
      await choose({ bytes, file: worldFile.name });
    }
    if (explorer && others.length > 0) await addFiles(explorer, others);
  }

  watchDroppedFiles((files) =>
    take(files).catch((error) => (explorer ? explorer.tell(messageOf(error)) : start.refuse(error))),
  );
  onClick("pick-world", () => byId("file", HTMLInputElement).click());
  onSubmit("paste", () =>
    choose(textSource(byId("pasted", HTMLTextAreaElement).value)).catch((error) => start.refuse(error)),
  );
  addEventListener("popstate", () => openingFields() === shownFields || show());
  await show();
  byId("loading", HTMLElement).hidden = true;
}

main().catch((error) => {
  setText("loading-text", "dfmap could not load. Check your connection, and try again.");
  setText("loading-cause", messageOf(error));
  byId("loading-retry", HTMLElement).hidden = false;
  onClick("loading-retry", () => location.reload());
});
