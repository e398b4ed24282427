// Choosing a world: from the address, a preset, pasted text or a file.

import { compileCore, kindOf, messageOf, startCore } from "../runtime/core.js";
import { Remote } from "../runtime/remote.js";
/** @import { Source } from "../runtime/remote.js" */
import { readFields } from "../viewer/address.js";
import { copy, make, place } from "../viewer/dom.js";
import { showCrash } from "./crash.js";
import { Explorer } from "./explorer.js";
import { addFiles } from "./files.js";
import { byId, onClick, onSubmit, setParagraphs, setText } from "./page.js";
import { loadWorld, savedWorlds, saveWorld } from "./saved.js";

/**
 * This much of a file is read. It is one byte more than the core accepts, so the core can tell that a file is too long.
 */
const CONFIGURATION_BYTES = 100_000_001;
/** A change to one of these fields of the address needs a fresh page. */
const OPENING_FIELDS = ["world", "radius", "engine", "workers"];

const openingFields = () => JSON.stringify(OPENING_FIELDS.map((name) => readFields().get(name)));

/** @type {(text: string) => Source} */
const textSource = (text) => ({ bytes: new TextEncoder().encode(text), file: null });

/** @type {(file: File) => Promise<Source>} */
async function fileSource(file) {
  return { bytes: new Uint8Array(await file.slice(0, CONFIGURATION_BYTES).arrayBuffer()), file: file.name };
}

async function showStart() {
  byId("start", HTMLElement).hidden = false;
  byId("window", HTMLElement).hidden = true;
  // A browser that forbids storage has no saved worlds, but it can still open presets.
  const saved = await savedWorlds().catch(() => []);
  listWorlds("saved-worlds", saved);
  byId("saved-section", HTMLElement).hidden = saved.length === 0;
}

/** @type {(error: unknown) => Promise<void>} */
async function refuse(error) {
  await showStart();
  setParagraphs("start-message", [messageOf(error)]);
  byId("start-message", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** @type {(id: string, worlds: {name: string, about?: string}[]) => void} */
function listWorlds(id, worlds) {
  const links = worlds.map(({ name, about }) =>
    make("a", { href: `#${new URLSearchParams({ world: name })}` }, name, about ? make("small", {}, about) : ""),
  );
  byId(id, HTMLElement).replaceChildren(...links.map((link) => make("li", {}, link)));
}

/**
 * Calls `take` with the files that are dropped on the page or chosen in the picker.
 * @type {(take: (files: File[]) => void) => void}
 */
function watchFiles(take) {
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

async function main() {
  const openedWith = openingFields();
  addEventListener("popstate", () => openingFields() === openedWith || location.reload());
  const module = await compileCore();
  const core = await startCore(module, { onCrash: showCrash });
  const { value: welcome } = core.ask({ ask: "welcome" });

  /**
   * Saves a world and reloads the page to open it. Fails if the source is not a world.
   * @type {(source: Source) => Promise<void>}
   */
  async function choose(source) {
    const trial = new Remote(module, source, showCrash);
    const described = trial.opened.then(() => trial.ask({ ask: "describe" }));
    const { world, keys } = (await described.finally(() => trial.stop())).value;
    const { title: name, facts, targets } = world;
    const about = [...new Set([...facts, ...targets.map((at) => `target ${place(at)}`), keys])].join(" · ");
    if (!welcome.presets.includes(name)) await saveWorld(name, source, about);
    history.pushState(null, "", `#${new URLSearchParams({ world: name })}`);
    location.reload();
  }

  /**
   * Opens a file as a world. Returns false if the file is not a configuration, and fails if it is a faulty
   * configuration.
   * @type {(file: File) => Promise<boolean>}
   */
  async function tryToOpen(file) {
    try {
      await choose(await fileSource(file));
      return true;
    } catch (error) {
      if (kindOf(error) === "notAConfiguration") return false;
      throw error;
    }
  }

  /** @type {Explorer | null} */
  let explorer = null;
  watchFiles((files) => {
    if (explorer) addFiles(explorer, files, tryToOpen);
    else if (files.length > 0) fileSource(files[0]).then(choose).catch(refuse);
  });
  const presets = welcome.presets.map((name) => ({ name }));
  listWorlds("presets", presets);
  setText("console-line", welcome.consoleLine);
  onClick("copy-line", () => copy(welcome.consoleLine, byId("copy-line", HTMLButtonElement)));
  onClick("pick-world", () => byId("file", HTMLInputElement).click());
  onSubmit("paste", () => choose(textSource(byId("pasted", HTMLTextAreaElement).value)).catch(refuse));

  const name = readFields().get("world");
  if (!name) return showStart();
  const found = welcome.presets.includes(name.toLowerCase()) ? textSource(name) : await loadWorld(name);
  if (!found)
    throw new Error(`No preset is called "${name}", and this browser has no such world. Open its world file.`);
  const source = { ...found, radius: readFields().get("radius") || null };
  core.ask({ ask: "open", file: source.file, radius: source.radius }, source.bytes);
  byId("window", HTMLElement).hidden = false;
  explorer = new Explorer(module, core, source);
}

main().catch(refuse);
