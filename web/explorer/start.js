// The start screen.

/** @import { Welcome } from "../generated/types.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Worlds } from "./worlds.js" */
import { messageOf } from "../runtime/core.js";
import { readFields } from "../viewer/address.js";
import { make } from "../viewer/dom.js";
import { byId, offerLine, setParagraphs } from "./page.js";

/** @type {(name: string) => string} The number of workers depends on the computer, so it stays when the world changes. */
export function addressOf(name) {
  const workers = readFields().get("workers");
  return `#${new URLSearchParams({ world: name, ...(workers && { workers }) })}`;
}

/** The two lines that start the plugin, from wherever this page is served. */
export function pluginLines() {
  const url = JSON.stringify(new URL("plugin.js", location.href));
  return {
    install: `export { default } from ${url};`,
    chooseHome: `import(${url}).then((dfmap) => dfmap.chooseHome())`,
  };
}

export class StartScreen {
  /**
   * @param {Welcome} welcome
   * @param {Worlds} worlds
   */
  constructor(welcome, worlds) {
    this.worlds = worlds;
    const presets = welcome.presets.map((name) => make("li", {}, make("a", { href: addressOf(name) }, name)));
    byId("presets", HTMLElement).replaceChildren(...presets);
    offerLine("console-line", "copy-line", welcome.consoleLine);
    offerLine("plugin-line", "copy-plugin-line", pluginLines().install);
    offerLine("home-line", "copy-home-line", pluginLines().chooseHome);
    byId("no-saving", HTMLElement).hidden = worlds.canSave;
  }

  async show() {
    await this.listWorlds();
    document.title = "dfmap: a map explorer for Dark Forest";
    setParagraphs("start-message", []);
    byId("start", HTMLElement).hidden = false;
  }

  hide() {
    byId("start", HTMLElement).hidden = true;
  }

  /** @type {(error: unknown) => Promise<void>} */
  async refuse(error) {
    await this.show();
    setParagraphs("start-message", [messageOf(error)]);
    byId("start-message", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  async listWorlds() {
    const entries = await this.worlds.list();
    byId("saved-worlds", HTMLElement).replaceChildren(...entries.map((entry) => this.row(entry)));
    byId("saved-section", HTMLElement).hidden = entries.length === 0;
  }

  /** @type {(entry: Entry & {name: string}) => HTMLElement} */
  row({ name, title, about, progress, openedAt }) {
    /** @type {(label: string, action: () => Promise<unknown>) => HTMLElement} */
    const button = (label, action) => {
      const onclick = async () => {
        setParagraphs(
          "saved-message",
          await action().then(
            () => [],
            (error) => [messageOf(error)],
          ),
        );
        await this.listWorlds();
      };
      return make("button", { type: "button", ariaLabel: `${label} ${title}`, onclick }, label);
    };
    const date = openedAt && new Date(openedAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    const state = [date && `Opened ${date}`, progress || "not scanned"].filter(Boolean).join(" · ");
    const link = make(
      "a",
      { href: addressOf(name) },
      make("b", {}, title),
      make("small", {}, state),
      make("small", {}, about),
    );
    const buttons = [
      button("Rename", () => this.worlds.rename(name, title)),
      button("Remove", () => this.worlds.remove(name)),
    ];
    return make("li", {}, link, make("div", { className: "row" }, ...buttons));
  }
}
