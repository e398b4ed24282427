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

  /** @type {(list: HomeList, chosen: Coord | null) => void} The chosen home stays, even if the new list lacks it. */
  show({ title, remarks, linkAdvice, homes, footnotes }, chosen) {
    const focused = this.homes.find((_, index) => this.element.children[index].contains(document.activeElement));
    const before = this.at(chosen);
    this.homes = [...homes];
    if (before && !this.at(chosen)) this.homes.push({ ...before, number: null });

    byId("homes-section", HTMLElement).hidden = this.homes.length + remarks.length === 0;
    setText("homes-title", title);
    setParagraphs("homes-remarks", linkAdvice ? [...remarks, linkAdvice] : remarks);
    setParagraphs("homes-footnotes", footnotes);
    this.element.replaceChildren(...this.homes.map((home) => this.row(home)));
    this.mark(chosen);
    this.buttons[this.homes.findIndex((home) => isSamePlace(home.at, focused?.at))]?.focus({ preventScroll: true });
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
