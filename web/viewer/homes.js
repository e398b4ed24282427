// The list of homes.

/** @import { Coord, Home, HomeList } from "./types.js" */
import { byId, copy, isSamePlace, make, place, setParagraphs, setText } from "./dom.js";

export class Homes {
  /** @param {(home: Home) => void} choose */
  constructor(choose) {
    this.choose = choose;
    this.element = byId("homes", HTMLElement);
    /** @type {Home[]} */
    this.homes = [];
    /** @type {string[]} What the scores mean, and their footnotes. */
    this.notes = [];
    this.element.addEventListener("keydown", (event) => this.moveFocus(event));
  }

  /** @returns {HTMLButtonElement[]} */
  get buttons() {
    return [...this.element.querySelectorAll("button")].filter((button) => button.className === "choose");
  }

  /** @type {(at: Coord | null) => Home | null} */
  at(at) {
    return this.homes.find((home) => isSamePlace(home.at, at)) ?? null;
  }

  /** @type {(part: Element | null) => number} The position of the row that holds it, or -1. */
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
   * The chosen home stays, even if the new list lacks it, and so does one whose link is being copied by hand.
   * @type {(list: HomeList, chosen: Coord | null) => void}
   */
  show({ title, remarks, linkAdvice, homes, footnotes }, chosen) {
    const focus = document.activeElement;
    const focusIndex = this.indexOf(focus);
    const focused = this.homes[focusIndex];
    const box = this.element.querySelector(".copy-by-hand");
    const copied = this.homes[this.indexOf(box)];
    const kept = [this.at(chosen), copied];
    this.homes = [...homes];
    for (const home of kept) if (home && !this.at(home.at)) this.homes.push({ ...home, number: null });
    this.notes = [...remarks, ...footnotes];

    byId("homes-section", HTMLElement).hidden = this.homes.length + remarks.length === 0;
    setText("homes-title", title);
    setParagraphs("homes-remarks", linkAdvice ? [...remarks, linkAdvice] : remarks);
    setParagraphs("homes-footnotes", footnotes);
    this.element.replaceChildren(...this.homes.map((home) => this.row(home)));
    this.mark(chosen);

    if (box) this.restoreBox(box, copied.at);
    if (!(focused && focus instanceof HTMLElement)) return;
    const row = this.rowAt(focused.at) ?? this.element.children[Math.min(focusIndex, this.homes.length - 1)];
    const twin = focus.isConnected ? focus : row?.querySelector(focus.matches(".copy") ? ".copy" : ".choose");
    // Only the box is followed to its new place, since it is in use.
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: twin !== focus });
  }

  /** @type {(box: Element, at: Coord) => void} Puts the box for copying by hand back, with that home's link. */
  restoreBox(box, at) {
    this.rowAt(at)?.querySelector(".copy")?.after(box);
    const [field, link] = [box.querySelector("textarea"), this.at(at)?.link];
    if (!field || !link || field.value === link) return;
    field.value = link;
    field.setSelectionRange(0, link.length);
  }

  /** @type {(home: Home) => HTMLElement} */
  row(home) {
    const { at, number, result, reasons, details, link } = home;
    const parts = [
      make("span", { className: "number" }, `${number ?? "•"}`),
      make("span", { className: "place" }, place(at)),
      make("span", { className: "result" }, result),
    ];
    const chooser = make("button", { type: "button", className: "choose", onclick: () => this.choose(home) }, ...parts);
    const row = make("li", {}, chooser);
    if (link) {
      const button = make("button", { type: "button", className: "copy", title: link }, "Copy link");
      button.addEventListener("click", () => copy(link, button));
      row.append(button);
    }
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

  /** Brings the chosen home's row into sight. */
  reveal() {
    this.element.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(event: KeyboardEvent) => void} */
  moveFocus(event) {
    const { buttons } = this;
    const index = buttons.findIndex((button) => button.parentElement?.contains(document.activeElement));
    const next = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (next === undefined || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    buttons[next]?.focus();
  }
}
