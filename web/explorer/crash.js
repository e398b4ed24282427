// Telling the player that a core has crashed.

import { byId, setText } from "./page.js";

/** @type {(error: Error) => void} Shows a banner, which stays until the page is reloaded. */
export function showCrash(error) {
  setText("crash-cause", error.message);
  byId("crash-reload", HTMLButtonElement).onclick = () => location.reload();
  byId("crash", HTMLElement).hidden = false;
}
