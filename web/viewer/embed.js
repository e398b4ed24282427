// Puts a viewer into another program's page, such as the game's.

/** @import { WorldData } from "../generated/types.js" */
/** @import { GradientSource } from "./noise.js" */
import { addressInMemory } from "./address.js";
import controlStyles from "./controls.css" with { type: "text" };
import { make } from "./dom.js";
import layoutStyles from "./viewer.css" with { type: "text" };
import { Viewer } from "./viewer.js";

/**
 * Fills `container`, which must have a height, with a viewer. The viewer's `destroy` removes it again.
 *
 * The viewer is in a shadow root, so its ids and styles do not mix with the page's. It leaves the page's address,
 * history and title alone.
 * @type {(container: Element, world: WorldData, gradientAt: GradientSource) => Viewer}
 */
export function embedViewer(container, world, gradientAt) {
  const host = container.appendChild(make("div", {}));
  const shadow = host.attachShadow({ mode: "open" });
  const styles = new CSSStyleSheet();
  styles.replaceSync(`:host { all: initial; display: block; height: 100% } ${controlStyles}${layoutStyles}`);
  shadow.adoptedStyleSheets = [styles];
  const viewer = new Viewer(shadow, world, gradientAt, addressInMemory());
  viewer.lifetime.signal.addEventListener("abort", () => host.remove(), { once: true });
  return viewer;
}
