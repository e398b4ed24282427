// Small helpers for the DOM. They only ever insert text as text, never as markup.

/** A button says "Copied" for this long. */
const COPIED_MILLISECONDS = 1500;

/** A download's data is released after this long, by which time the download has begun. */
const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * Returns helpers that find elements by id inside `root`, and nowhere else.
 * @param {ParentNode} root
 * @param {AbortSignal} [signal] Aborting it removes every listener that the helpers have added.
 */
export function partsOf(root, signal) {
  /**
   * @template {HTMLElement} T
   * @param {string} id
   * @param {new () => T} type
   * @returns {T}
   */
  function byId(id, type) {
    const found = root.querySelector(`#${id}`);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
  }

  /**
   * @template {keyof HTMLElementEventMap} K
   * @param {EventTarget} target
   * @param {K} type
   * @param {(event: HTMLElementEventMap[K]) => unknown} listener
   */
  function on(target, type, listener) {
    target.addEventListener(type, /** @type {EventListener} */ (listener), { signal, passive: false });
  }

  /** @type {(id: string, text: string) => void} Unchanged text is left alone, so that a selection in it stays. */
  function setText(id, text) {
    const element = byId(id, HTMLElement);
    if (element.textContent !== text) element.textContent = text;
  }

  /** @type {(id: string, texts: string[]) => void} Unchanged paragraphs are left alone too. */
  function setParagraphs(id, texts) {
    const element = byId(id, HTMLElement);
    if (element.textContent !== texts.join("")) element.replaceChildren(...texts.map((text) => make("p", {}, text)));
  }

  /** @type {(id: string, action: () => unknown) => void} */
  function onClick(id, action) {
    on(byId(id, HTMLButtonElement), "click", action);
  }

  /** @type {(id: string, action: () => unknown) => void} */
  function onSubmit(id, action) {
    on(byId(id, HTMLFormElement), "submit", (event) => {
      event.preventDefault();
      action();
    });
  }
  return { byId, on, setText, setParagraphs, onClick, onSubmit };
}

/** @typedef {ReturnType<typeof partsOf>} Parts */

/** @type {(node: Node) => Document | ShadowRoot} Returns the document or the shadow root that holds a node. */
export const treeOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, button: HTMLButtonElement) => Promise<void>} */
export async function copy(text, button) {
  treeOf(button).querySelector(".copy-by-hand")?.remove();
  try {
    await navigator.clipboard.writeText(text);
    button.dataset.label ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), COPIED_MILLISECONDS);
  } catch {
    const field = make("textarea", { readOnly: true, value: text, rows: text.length > 80 ? 4 : 2 });
    const label = make(
      "label",
      { className: "copy-by-hand" },
      "The browser did not allow copying. Copy the text from here:",
      field,
    );
    button.after(label);
    field.focus();
    field.select();
    label.scrollIntoView({ block: "nearest" });
  }
}

/** @type {(blob: Blob, name: string) => void} */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw");
  return context;
}

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @type {(name: string) => string} */
export const words = (name) => name.replaceAll("-", " ");

/** @type {(number: number) => string} */
export const withCommas = (number) => number.toLocaleString("en-US");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(at: number[]) => string} */
export const place = ([x, y]) => `(${x}, ${y})`;

/** @type {(a: number[] | null | undefined, b: number[] | null | undefined) => boolean} */
export const isSamePlace = (a, b) => !!a && !!b && a[0] === b[0] && a[1] === b[1];
