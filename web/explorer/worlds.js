// The player's worlds: adding, listing, renaming and removing them. One game has one entry, whatever its radius.

/** @import { Description, News } from "../generated/types.js" */
/** @import { Source, Workers } from "../runtime/remote.js" */
/** @import { Entry } from "./saved.js" */
import { counted, place } from "../viewer/dom.js";
import * as saved from "./saved.js";
import { isOpenElsewhere } from "./tabs.js";

const MAX_TITLE_LENGTH = 80;

/** @type {(text: string) => Source} */
export const textSource = (text) => ({ bytes: new TextEncoder().encode(text), file: null });

/** @type {(news: Pick<News, "percent" | "size">) => string} */
export const progressText = ({ percent, size }) =>
  size.cells > 0 ? `${percent} scanned, ${counted(size.planets, "planet")}` : "";

/** @type {(description: Description) => Entry} */
function newEntry({ world, game, universe, suggestedTitle }) {
  const about = [...world.facts, ...world.targets.map((at) => `target ${place(at)}`)].join(" · ");
  return { title: suggestedTitle, about, game, universe, progress: "", openedAt: null, settings: {} };
}

export class Worlds {
  /**
   * @param {Workers} workers
   * @param {string[]} presets
   * @param {boolean} canSave
   */
  constructor(workers, presets, canSave) {
    this.workers = workers;
    this.presets = presets;
    this.canSave = canSave;
    /** @type {Map<string, Source>} The worlds of this visit, for a browser that saves nothing. */
    this.unsaved = new Map();
    /** Carries the name of each world whose file or radius has changed, to the other tabs. */
    this.changes = new BroadcastChannel("dfmap worlds");
  }

  /** @type {(name: string) => Promise<Source | undefined>} */
  async sourceOf(name) {
    if (this.presets.includes(name.toLowerCase())) return textSource(name);
    return this.canSave ? saved.loadWorld(name) : this.unsaved.get(name);
  }

  /** @type {(source: Source, withProgress?: boolean) => Promise<{name: string, entry: Entry}>} Fails if it is no world. */
  async inspect(source, withProgress) {
    const worker = this.workers.start(source);
    try {
      const { value: name } = await worker.opened;
      const entry = newEntry((await worker.ask({ ask: "describe" })).value);
      if (withProgress) {
        await worker.ask({ ask: "add" }, await saved.loadPieces(entry.universe));
        entry.progress = progressText((await worker.ask({ ask: "news" })).value);
      }
      return { name, entry };
    } finally {
      worker.stop();
    }
  }

  /** @type {(source: Source) => Promise<string>} Saves a world, and returns its name. A newer file replaces an older. */
  async add(source) {
    const { name, entry } = await this.inspect(source);
    if (this.presets.includes(name)) return name;
    if (!this.canSave) {
      this.unsaved.set(name, source);
      return name;
    }

    const others = await this.list();
    const sameGame = others.find((other) => other.game === entry.game && !this.presets.includes(other.name));
    const twins = others.filter((other) => other.title.startsWith(entry.title)).length;
    const title = sameGame?.title ?? (twins > 0 ? `${entry.title} (${twins + 1})` : entry.title);
    await saved.saveWorld(sameGame?.name ?? name, source);
    // The new file has today's radius, which a radius that was typed earlier must not override.
    await saved.changeEntry(sameGame?.name ?? name, (old) => ({
      ...entry,
      title,
      progress: old?.progress ?? "",
      settings: { ...old?.settings, radius: "" },
    }));
    this.changes.postMessage(sameGame?.name ?? name);
    return sameGame?.name ?? name;
  }

  /** @type {(name: string, description: Description) => Promise<Entry>} Notes that a world is open now. */
  async visit(name, description) {
    let entry = newEntry(description);
    if (!this.canSave) return entry;
    await saved.changeEntry(name, (old) => {
      entry = { ...(old ?? withEarlierSettings(name, entry)), openedAt: Date.now() };
      return entry;
    });
    return entry;
  }

  /** @type {(name: string, change: (entry: Entry) => Partial<Entry>) => Promise<void>} */
  async change(name, change) {
    if (this.canSave) await saved.changeEntry(name, (entry) => entry && { ...entry, ...change(entry) });
  }

  /** @type {() => Promise<(Entry & {name: string})[]>} The world that was opened last comes first. */
  async list() {
    if (!this.canSave) return [];
    await this.addMissingEntries();
    const names = await saved.namesOf("entry");
    const entries = await Promise.all(names.map(saved.loadEntry));
    const listed = entries.flatMap((entry, index) => (entry ? [{ ...entry, name: names[index] }] : []));
    return listed.sort((a, b) => (b.openedAt ?? 0) - (a.openedAt ?? 0));
  }

  /** Release 0.1.0 saved worlds and scans without entries. */
  async addMissingEntries() {
    const [worlds, names, scans] = await Promise.all([
      saved.namesOf("world"),
      saved.namesOf("entry"),
      saved.namesOf("scan"),
    ]);
    const universes = new Set((await Promise.all(names.map(saved.loadEntry))).map((entry) => entry?.universe));
    for (const name of [...worlds, ...this.presets].filter((name) => !names.includes(name))) {
      const isPreset = this.presets.includes(name);
      if (isPreset && scans.every((universe) => universes.has(universe))) return;
      const source = await this.sourceOf(name);
      const unreadable = {
        title: name,
        about: "",
        game: name,
        universe: "",
        progress: "",
        openedAt: null,
        settings: {},
      };
      const { entry } = (source && (await this.inspect(source, true).catch(() => null))) ?? { entry: unreadable };
      if (isPreset && (!scans.includes(entry.universe) || universes.has(entry.universe))) continue;
      universes.add(entry.universe);
      await saved.changeEntry(name, (old) => old ?? withEarlierSettings(name, entry));
    }
  }

  /** @type {(name: string, title: string) => Promise<string | null>} Asks for a new title, and returns it. */
  async rename(name, title) {
    const typed = prompt("What should this world be called?", title)?.trim().slice(0, MAX_TITLE_LENGTH);
    if (typed) await this.change(name, () => ({ title: typed }));
    return typed || null;
  }

  /** @type {(name: string) => Promise<void>} Removes a world if the player agrees. A scan that others use is kept. */
  async remove(name) {
    const all = await this.list();
    const entry = all.find((other) => other.name === name);
    if (!entry) return;
    const sharer = all.find((other) => other !== entry && other.universe === entry.universe);
    await checkNotOpenElsewhere(entry.universe, 0);
    const scan = sharer
      ? ` Its scan stays, because "${sharer.title}" has the same planets.`
      : entry.progress && ` Its scan is deleted too: ${entry.progress}.`;
    if (!confirm(`Remove "${entry.title}" from this browser?${scan}`)) return;
    if (!sharer) await saved.forgetPieces(entry.universe);
    await saved.removeWorld(name);
  }

  /** @type {(name: string, universe: string) => Promise<boolean>} Asks whether to delete the open world's scan. */
  async mayForgetScan(name, universe) {
    await checkNotOpenElsewhere(universe, 1);
    const users = (await this.list()).filter((other) => other.universe === universe);
    const titles = users.map(({ title }) => `"${title}"`).join(" and ") || "this world";
    const progress = users.find((other) => other.name === name)?.progress;
    const sharing = users.length > 1 ? " They have the same planets, and so share one scan." : "";
    return confirm(`Delete the scan of ${titles} from this browser${progress ? ` (${progress})` : ""}?${sharing}`);
  }

  /** @type {(universe: string) => Promise<void>} */
  async forgetScan(universe) {
    if (!this.canSave) return;
    await saved.forgetPieces(universe);
    for (const { name } of (await this.list()).filter((other) => other.universe === universe))
      await this.change(name, () => ({ progress: "" }));
  }
}

/** @type {(universe: string, ownTabs: number) => Promise<void>} */
async function checkNotOpenElsewhere(universe, ownTabs) {
  if (await isOpenElsewhere(universe, ownTabs))
    throw new Error("Another tab has this world open, and would lose its scan. Close that tab first.");
}

/** @type {(name: string, entry: Entry) => Entry} Release 0.1.0 kept the game's address in local storage. */
function withEarlierSettings(name, entry) {
  const gameUrl = localStorage.getItem(`dfmap game ${name}`) ?? "";
  localStorage.removeItem(`dfmap game ${name}`);
  return { ...entry, settings: { gameUrl } };
}
