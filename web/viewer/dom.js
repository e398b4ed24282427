// Small helpers for the document. Text only ever enters it as text.

const COPIED_MILLISECONDS = 1500;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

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

/** @type {(id: string, text: string) => void} Text that is the same is left alone, so a selection in it stays. */
export function setText(id, text) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(id: string, texts: string[]) => void} */
export function setParagraphs(id, texts) {
  byId(id, HTMLElement).replaceChildren(...texts.map((text) => make("p", {}, text)));
}

/** @type {(id: string, action: () => unknown) => void} */
export function onClick(id, action) {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/** @type {(id: string, action: () => unknown) => void} */
export function onSubmit(id, action) {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** @type {(text: string, button: HTMLButtonElement) => Promise<void>} */
export async function copy(text, button) {
  document.querySelector(".copy-by-hand")?.remove();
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
      "The browser forbids copying. Copy it from here:",
      field,
    );
    button.after(label);
    field.focus();
    field.select();
    label.scrollIntoView({ block: "nearest" });
  }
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
export const figure = (number) => number.toLocaleString("en-US");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(at: number[]) => string} */
export const place = ([x, y]) => `(${x}, ${y})`;

/** @type {(a: number[] | null | undefined, b: number[] | null | undefined) => boolean} */
export const isSamePlace = (a, b) => !!a && !!b && a[0] === b[0] && a[1] === b[1];
