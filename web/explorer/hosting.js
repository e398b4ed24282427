// A host's tools: a poster to post in public, and terrain keys side by side.

/** @import { KeyChoice } from "../generated/types.js" */
/** @import { Bytes } from "../runtime/core.js" */
/** @import { Remote } from "../runtime/remote.js" */
/** @import { Explorer } from "./explorer.js" */
import { messageOf, split } from "../runtime/core.js";
import { contextOf, counted, download, make } from "../viewer/dom.js";
import { byId, onClick, onSubmit, setParagraphs, setText } from "./page.js";
import { pngOf } from "./picture.js";

/** @type {(pixels: Bytes, width: number) => HTMLCanvasElement} */
function canvasOf(pixels, width) {
  const image = new ImageData(new Uint8ClampedArray(pixels), width);
  const canvas = make("canvas", { width, height: image.height });
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** @type {(explorer: Explorer, worker: Remote) => Promise<string[]>} Returns the warnings. */
async function savePoster({ viewer }, worker) {
  const title = byId("poster-title", HTMLInputElement).value.trim() || null;
  const {
    value: poster,
    bytes,
    warnings,
  } = await worker.ask({
    ask: "poster",
    title,
    colouring: viewer.scene.terrain.colouring,
  });
  const canvas = canvasOf(bytes, poster.width);
  const context = contextOf(canvas);
  for (const { text, x, y, size, width, isBold, colour } of poster.lines) {
    const fontOf = (/** @type {number} */ pixels) => `${isBold ? "bold" : ""} ${pixels}px system-ui, sans-serif`;
    Object.assign(context, { font: fontOf(size), fillStyle: colour, textBaseline: "middle" });
    context.font = fontOf(size * Math.min(0.9, width / context.measureText(text).width));
    context.fillText(text, x, y);
  }
  download(await pngOf(canvas), "poster.png");
  return warnings;
}

/** @type {(explorer: Explorer, worker: Remote) => Promise<void>} */
async function compareKeys(explorer, worker) {
  const first = Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n);
  const { value, bytes } = await worker.ask({
    ask: "tryKeys",
    first,
    colouring: explorer.viewer.scene.terrain.colouring,
  });
  if (explorer.viewer.isDestroyed) return;
  const pictures = split(
    bytes,
    value.choices.map(() => bytes.length / value.choices.length),
  );
  const dialog = byId("keys-dialog", HTMLDialogElement);
  /** @type {(choice: KeyChoice, index: number) => HTMLElement} */
  const card = ({ keys, facts, configuration }, index) => {
    const file = new Blob([configuration], { type: "application/json" });
    const open = async () =>
      explorer.setup.choose({ bytes: new Uint8Array(await file.arrayBuffer()), file: "lobby.json" });
    const buttons = [
      make("button", { type: "button", onclick: open }, "Open"),
      make("button", { type: "button", onclick: () => download(file, "lobby.json") }, "Download"),
    ];
    const picture = Object.assign(canvasOf(pictures[index], value.side), {
      role: "img",
      ariaLabel: `The terrain of ${keys}`,
    });
    return make(
      "li",
      {},
      picture,
      make("b", {}, facts),
      make("p", {}, keys),
      make("div", { className: "row" }, ...buttons),
    );
  };
  setText("keys-summary", value.summary);
  byId("keys", HTMLElement).replaceChildren(...value.choices.map(card));
  if (!dialog.open) dialog.showModal();
}

/** @type {(explorer: Explorer) => void} */
export function watchHostTools(explorer) {
  let isWorking = false;
  /** @type {(work: (explorer: Explorer, worker: Remote) => Promise<string[] | void>) => () => Promise<void>} */
  const inWorker = (work) => async () => {
    if (isWorking) return;
    isWorking = true;
    const worker = explorer.startWorker();
    const tell = (/** @type {string[]} */ ...texts) =>
      explorer.viewer.isDestroyed || setParagraphs("host-message", texts);
    worker.onProgress = ({ task, done, unit }) => tell(`${task}: ${counted(done, unit)}…`);
    await work(explorer, worker).then(
      (warnings) => tell(...(warnings ?? [])),
      (error) => tell(messageOf(error)),
    );
    worker.stop();
    isWorking = false;
  };
  onSubmit("poster", inWorker(savePoster));
  for (const id of ["compare-keys", "more-keys"]) onClick(id, inWorker(compareKeys));
  onClick("keys-close", () => byId("keys-dialog", HTMLDialogElement).close());
}
