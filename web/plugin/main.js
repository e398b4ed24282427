// The plugin for the game's client. docs/plugin.md is its manual.

import { make } from "../viewer/dom.js";
import { home } from "./client.js";
import { Panel } from "./panel.js";

const WINDOW_ID = "dfmap-choose-home";
const JOIN_CHECK_MILLISECONDS = 500;

/** The game makes one of these when the player runs the plugin. */
export default class Plugin {
  /** @type {Panel | null} */
  panel = null;

  /** @type {(container: HTMLElement) => void} */
  render(container) {
    this.destroy();
    this.panel = new Panel(container, "playing");
  }

  /** @type {(canvas: CanvasRenderingContext2D) => void} */
  draw(canvas) {
    this.panel?.draw(canvas);
  }

  destroy() {
    this.panel?.close();
    this.panel = null;
  }
}

/** Opens a window for choosing a home. The game runs no plugins before the player joins, so the console calls this. */
export function chooseHome() {
  if (typeof df === "undefined")
    throw new Error("The game has not loaded yet. Choose your account, wait for the download, and run the line again.");
  if (home()) throw new Error("This account has a home already. Run dfmap from the game's Plugins pane.");
  document.getElementById(WINDOW_ID)?.querySelector("button")?.click();

  const closeButton = make("button", { type: "button", ariaLabel: "Close", onclick: () => close() }, "×");
  const title = make("header", {}, "dfmap: choose a home", closeButton);
  const frame = make("section", { id: WINDOW_ID, ariaLabel: "dfmap" }, title);
  document.body.append(frame);
  const panel = new Panel(frame, "choosing a home");
  const watch = setInterval(() => home() && close(), JOIN_CHECK_MILLISECONDS);
  function close() {
    clearInterval(watch);
    panel.close();
    frame.remove();
  }
}
