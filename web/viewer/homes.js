// The list of homes.

/** @import { Parts } from "./dom.js" */
/** @import { Coord, HomeRow, HomeList } from "../generated/types.js" */
import { copy, isSamePlace, make, place, treeOf } from "./dom.js";

export class Homes {
  /**
   * @param {Parts} parts
   * @param {(home: HomeRow) => void} choose
   */
  constructor(parts, choose) {
    this.parts = parts;
    this.choose = choose;
    this.element = this.parts.byId("homes", HTMLElement);
    /** @type {HomeRow[]} */
    this.homes = [];
    /** @type {string[]} What the scores mean, and their footnotes. */
    this.notes = [];
    this.parts.on(this.element, "click", (event) => this.click(event));
    this.parts.on(this.element, "keydown", (event) => this.moveFocus(event));
  }

  /** @returns {HTMLButtonElement[]} */
  get buttons() {
    return [...this.element.querySelectorAll("button")].filter((button) => button.className === "choose");
  }

  /** @type {(at: Coord | null) => HomeRow | null} */
  at(at) {
    return this.homes.find((home) => isSamePlace(home.at, at)) ?? null;
  }

  /** @type {(part: Element | null) => number} Returns the position of the row that holds an element, or -1. */
  indexOf(part) {
    return [...this.element.children].findIndex((row) => row.contains(part));
  }

  /** @type {(at: Coord | undefined) => Element | undefined} */
  rowAt(at) {
    return this.element.children[this.homes.findIndex((home) => isSamePlace(home.at, at))];
  }

  clear() {
    this.homes = [];
    this.element.replaceChildren();
  }

  /**
   * Replaces the list. Two homes stay even if the new list lacks them: the chosen home, and a home whose link the user
   * is copying by hand.
   * @type {(list: HomeList, chosen: Coord | null) => void}
   */
  show({ title, remarks, linkAdvice, homes, footnotes }, chosen) {
    const focus = treeOf(this.element).activeElement;
    const focusIndex = this.indexOf(focus);
    const focused = this.homes[focusIndex];
    const box = this.element.querySelector(".copy-by-hand");
    const copied = this.homes[this.indexOf(box)];
    const kept = [this.at(chosen), copied];
    this.homes = [...homes];
    for (const home of kept) if (home && !this.at(home.at)) this.homes.push({ ...home, number: null });
    this.notes = [...remarks, ...footnotes];

    this.parts.byId("homes-section", HTMLElement).hidden = this.homes.length + remarks.length === 0;
    this.parts.setText("homes-title", title);
    this.parts.setParagraphs("homes-remarks", linkAdvice ? [...remarks, linkAdvice] : remarks);
    this.parts.setParagraphs("homes-footnotes", footnotes);
    this.element.replaceChildren(...this.homes.map((home) => this.row(home)));
    this.mark(chosen);

    if (box) this.restoreBox(box, copied.at);
    if (!(focused && focus instanceof HTMLElement)) return;
    const row = this.rowAt(focused.at) ?? this.element.children[Math.min(focusIndex, this.homes.length - 1)];
    const twin = focus.isConnected ? focus : row?.querySelector(focus.matches(".copy") ? ".copy" : ".choose");
    // The list scrolls only to follow the box for copying by hand, because the user is working in that box.
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: twin !== focus });
  }

  /**
   * Puts the box for copying by hand into the home's new row, with its current link.
   * @type {(box: Element, at: Coord) => void}
   */
  restoreBox(box, at) {
    this.rowAt(at)?.querySelector(".copy")?.after(box);
    const [field, link] = [box.querySelector("textarea"), this.at(at)?.link];
    if (!field || !link || field.value === link) return;
    field.value = link;
    field.setSelectionRange(0, link.length);
  }

  /** @type {(home: HomeRow) => HTMLElement} */
  row({ at, number, result, reasons, details, link }) {
    const parts = [
      make("span", { className: "number" }, `${number ?? "•"}`),
      make("span", { className: "place" }, place(at)),
      make("span", { className: "result" }, result),
    ];
    const row = make("li", {}, make("button", { type: "button", className: "choose" }, ...parts));
    if (link) row.append(make("button", { type: "button", className: "copy", title: link }, "Copy link"));
    row.append(make("p", {}, reasons), make("p", { className: "details" }, details));
    return row;
  }

  /** @type {(chosen: Coord | null) => void} */
  mark(chosen) {
    for (const [index, button] of this.buttons.entries()) {
      const isChosen = isSamePlace(this.homes[index].at, chosen);
      button.ariaPressed = `${isChosen}`;
      button.parentElement?.classList.toggle("chosen", isChosen);
    }
  }

  /** Scrolls the chosen home's row into view. */
  reveal() {
    this.element.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(event: MouseEvent) => void} Handles both buttons of every row. */
  click({ target }) {
    const button = target instanceof Element && target.closest("button");
    if (!button) return;
    const home = this.homes[this.indexOf(button)];
    if (button.matches(".choose")) this.choose(home);
    else if (home.link) copy(home.link, button);
  }

  /** @type {(event: KeyboardEvent) => void} */
  moveFocus(event) {
    const { buttons } = this;
    const index = buttons.findIndex((button) => button.parentElement?.contains(treeOf(this.element).activeElement));
    const next = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (next === undefined || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    buttons[next]?.focus();
  }
}
