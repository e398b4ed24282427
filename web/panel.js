// The page's text: the list of homes, the filters, the legend and a planet's card.

/** @import { Colouring, Home, Profile } from "./data.js" */
import { data } from "./data.js";
import { byId, contextOf, figure, GOLD, HATCHING, make, place, TEXT, words } from "./dom.js";
import { locationId } from "./hash.js";
import { fillShape, planetAt, profiles, strokeCircle, strokeCross } from "./planets.js";

const STAT_NAMES = ["energy", "growth", "range", "speed", "defense", "silver", "silver/s", "pirates"];

/** @type {(text: string) => void} */
export function say(text) {
  byId("message", HTMLElement).textContent = text;
}

export function showHeader() {
  document.title = `${data.title} · dfmap`;
  byId("title", HTMLElement).textContent = data.title;
  const facts = [`Dark Forest, ${data.rules} rules`, `keys ${data.keys.join(", ")}`, `radius ${figure(data.radius)}`];
  if (data.layer) facts.splice(1, 0, `layer ${data.layer.z} of ${figure(data.layer.depth)}`);
  const { counts, limit } = data.planets ?? {};
  facts.push(counts ? `${figure(counts.reduce((sum, count) => sum + count))} planets` : "terrain only");
  if (limit) {
    const left =
      limit.oneIn > 1
        ? `all but 1 in ${limit.oneIn} of level ${limit.leastLevel}`
        : `those below level ${limit.leastLevel}`;
    facts.push(`a page holds ${figure(limit.planets)}, so ${left} are left out`);
  }
  byId("facts", HTMLElement).textContent = facts.join(" · ");
  byId("homes-section", HTMLElement).hidden = data.homes.length === 0;
  if (data.homes.some((home) => home.label !== null)) byId("homes-title", HTMLElement).textContent = "Marked places";
  byId("filters-section", HTMLElement).hidden = !data.planets;
}

/** @type {(link: string, button: HTMLButtonElement) => Promise<void>} */
async function copy(link, button) {
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = "Copied";
    setTimeout(() => button.replaceChildren("Copy link"), 1500);
  } catch {
    // The browser forbids it, so the link is put where it can be copied by hand.
    const field = byId("where", HTMLInputElement);
    field.value = link;
    field.select();
    say("The link is selected above: copy it from there.");
  }
}

/** @type {(choose: (home: number) => void) => void} */
export function showHomes(choose) {
  /** @type {(home: Home, index: number) => HTMLElement} */
  const item = ({ at, score, percentile, reasons, link, ifTaken, expiry, label, isProvisional }, index) => {
    const result = score === null ? "not ranked" : `${figure(score)}${isProvisional ? "*" : ""}`;
    const parts = [
      make("span", { className: "number" }, `${index + 1}`),
      place(at),
      make("small", {}, label ?? result),
    ];
    const row = make(
      "li",
      {},
      make("button", { type: "button", className: "choose", onclick: () => choose(index) }, ...parts),
    );
    const notes = [];
    if (percentile !== null) notes.push(`Percentile ${percentile};`);
    if (reasons !== null) notes.push(`${reasons}.`);
    if (link) {
      const button = make("button", { type: "button", className: "copy", title: link }, "Copy link");
      button.addEventListener("click", () => copy(link, button));
      row.append(button);
      notes.push(`If it is taken, the link lands ${ifTaken ? `on ${place(ifTaken)}` : "nowhere"}.`);
      notes.push(expiry ? `The link holds to ${expiry}.` : "The link holds however the world grows.");
    }
    if (isProvisional) notes.push("* Planets that are not yet scanned could change its score.");
    row.append(make("p", {}, notes.join(" ")));
    return row;
  };
  byId("homes", HTMLElement).append(...data.homes.map(item));
}

/** @type {(chosen: number | null) => void} */
export function markChosenHome(chosen) {
  for (const [index, button] of document.querySelectorAll(".choose").entries())
    button.ariaPressed = `${index === chosen}`;
}

/** @type {(draw: (context: CanvasRenderingContext2D) => void, colour?: string) => HTMLElement} 18 units square. */
function symbol(draw, colour = TEXT) {
  const canvas = make("canvas", { className: "symbol", width: 36, height: 36 });
  const context = contextOf(canvas);
  context.scale(2, 2);
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.3 });
  draw(context);
  return canvas;
}

/** @type {(type: number, colour?: string) => HTMLElement} */
const shapeSymbol = (type, colour) => symbol((context) => fillShape(context, type, 9, 9, 5), colour);

/** @type {(apply: (test: (profile: Profile) => boolean) => void) => void} A group with nothing ticked allows anything. */
export function showFilters(apply) {
  const form = byId("filters", HTMLFormElement);
  /** @type {(name: string, labels: string[], icon?: (index: number) => HTMLElement) => HTMLElement} */
  const group = (name, labels, icon) => {
    const boxes = labels.map((label, index) =>
      make(
        "label",
        {},
        make("input", { type: "checkbox", name, value: `${index}` }),
        icon?.(index) ?? "",
        words(label),
      ),
    );
    return make("fieldset", {}, make("legend", {}, name), ...boxes);
  };
  form.append(
    group("level", [..."0123456789"]),
    group("type", data.names.type, (type) => shapeSymbol(type)),
    group("biome", data.names.biome, (biome) => shapeSymbol(0, data.colours.biome[biome])),
    group("bonus", data.names.bonus),
    make("button", { type: "reset" }, "Show all"),
  );
  form.addEventListener("reset", () => apply(() => true));
  form.addEventListener("change", () => {
    const [levels, types, biomes, bonuses] = ["level", "type", "biome", "bonus"].map((name) =>
      new FormData(form).getAll(name).map(Number),
    );
    /** @type {(ticked: number[], value: number) => boolean} */
    const allows = (ticked, value) => ticked.length === 0 || ticked.includes(value);
    apply(
      (profile) =>
        allows(levels, profile.level) &&
        allows(types, profile.type) &&
        allows(biomes, profile.biome) &&
        bonuses.every((bonus) => profile.bonuses.includes(data.names.bonus[bonus])),
    );
  });
}

/** @type {(colouring: Colouring) => void} */
export function showLegend(colouring) {
  /** @type {(context: CanvasRenderingContext2D) => void} */
  const swatch = (context) => {
    context.fillRect(2, 2, 14, 14);
    context.strokeStyle = HATCHING;
    context.strokeRect(2, 2, 14, 14);
  };
  /** @type {(points: number[][]) => (context: CanvasRenderingContext2D) => void} */
  const dots = (points) => (context) => {
    for (const [x, y] of points) context.fillRect(x, y, 1.5, 1.5);
  };
  const hatching = Array.from({ length: 196 }, (_, n) => [2 + (n % 14), 2 + Math.floor(n / 14)]).filter(
    ([x, y]) => (x + y) % 6 === 0,
  );
  const entries = [
    ...data.names[colouring].map((name, index) => [symbol(swatch, data.colours[colouring][index]), words(name)]),
    [symbol(dots([3, 8, 13].flatMap((x) => [3, 8, 13].map((y) => [x, y]))), GOLD), "spawn band"],
  ];
  if (data.planets) {
    entries.push([symbol(dots(hatching), HATCHING), "unscanned"]);
    entries.push(...data.names.type.map((name, type) => [shapeSymbol(type), words(name)]));
  }
  for (const origin of ["placed", "revealed"]) {
    if (profiles.some((profile) => profile.origin === origin))
      entries.push([symbol((context) => strokeCircle(context, 9, 9, 7, TEXT)), origin]);
  }
  if (profiles.some((profile) => profile.isTaken))
    entries.push([symbol((context) => strokeCross(context, 9, 9, 5)), "taken"]);
  byId("legend", HTMLElement).replaceChildren(...entries.map((entry) => make("li", {}, ...entry)));
  for (const radio of byId("colourings", HTMLFormElement).querySelectorAll("input"))
    radio.checked = radio.value === colouring;
}

/** @type {(planet: number | null, selected: boolean) => void} */
export function showCard(planet, selected) {
  const card = byId("card", HTMLElement);
  card.hidden = planet === null;
  card.classList.toggle("selected", selected);
  if (planet === null || card.dataset.planet === `${planet}`) return;
  card.dataset.planet = `${planet}`;

  const { x, y, profile } = planetAt(planet);
  const { level, type, space, biome, bonuses, origin, isTaken, stats } = profile;
  const facts = [
    `${data.names.biome[biome]} in ${data.names.space[space]}`,
    ...bonuses.map((name) => `${name === "space-junk" ? "half" : "double"} ${name}`),
    origin !== "mined" && origin,
    isTaken && "taken",
  ];
  card.replaceChildren(
    make("h2", {}, `Level ${level} ${words(data.names.type[type])}`),
    make("p", {}, `${place([x, y])} · ${words(facts.filter(Boolean).join(" · "))}`),
    make(
      "dl",
      {},
      ...STAT_NAMES.flatMap((name, index) => [make("dt", {}, name), make("dd", {}, figure(stats[index]))]),
    ),
    make("code", {}, locationId(x, y)),
  );
}
