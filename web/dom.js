// Small helpers for the document. Text only ever enters it as text.

export const BACKGROUND = "#10131b";
export const TEXT = "#e8ebf2";
export const GOLD = "#ffc857";
export const TAKEN = "#ff5d73";
export const UNSCANNED_GREY = "#2b303d";
export const HATCHING = "#596175";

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

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw");
  return context;
}

/** @type {(name: string) => string} */
export const words = (name) => name.replaceAll("-", " ");

/** @type {(number: number) => string} */
export const figure = (number) => number.toLocaleString("en-US");

/** @type {(at: number[]) => string} */
export const place = ([x, y]) => `(${x}, ${y})`;
