// Reading the game's client, in a way that works in every fork. game.d.ts lists its calls.

/** @import { Coord } from "../generated/types.js" */
/** @import { Bytes } from "../runtime/core.js" */
import { readEmpire } from "dfmap:console-lines";

/** The calls without which a feature cannot work. */
export const CALLS = {
  world: ["getContractConstants", "getWorldRadius"],
  mining: ["locationBigIntFromCoords", "getExploredChunks", "bulkAddNewChunks"],
  map: ["getExploredChunks"],
  empire: ["getAccount", "getMyPlanets", "getAllPlanets", "getPlanetWithId", "getAllVoyages"],
};

/** @type {(feature: string, calls: string[]) => string} Says why a feature is unavailable. Empty if it is available. */
export function whyUnavailable(feature, calls) {
  const missing = calls.filter((name) => typeof Reflect.get(df, name) !== "function").map((name) => `df.${name}`);
  return missing.length > 0 ? `${feature} is unavailable, because this client lacks ${missing.join(" and ")}.` : "";
}

/** The game's time, in Unix seconds. Aztec's chain keeps a time of its own. */
export const now = () => (df.getChainTimeMs?.() ?? Date.now()) / 1000;

/** @type {(place: GamePlace | undefined) => Coord | null} */
export const coordOf = (place) => (place ? [place.x, place.y] : null);

export const home = () => coordOf(df.getHomeCoords?.());

/** The selected planet, if its place is known. */
export function selectedPlanet() {
  const planet = ui.getSelectedPlanet?.();
  const at = coordOf(planet?.location?.coords);
  return planet && at ? { at, isMine: planet.owner === df.getAccount?.() } : null;
}

/** @type {(at: Coord) => void} */
export const lookAt = ([x, y]) => ui.centerCoords?.({ x, y });

/** @type {(voyage: GameVoyage) => number} */
export const arrivalOf = ({ arrivalTime, arrivalTick = 0 }) =>
  arrivalTime ?? (df.convertTickToMs?.(arrivalTick) ?? 0) / 1000;

/** @type {(data: unknown) => Bytes} Some clients hold big integers, which become text. */
export const jsonBytes = (data) =>
  new TextEncoder().encode(JSON.stringify(data, (_, value) => (typeof value === "bigint" ? `${value}` : value)));

/** The empire file of this moment, and the time at which the clock of a plan from that file starts. */
export function empireNow() {
  const time = Math.floor(now());
  return { time, bytes: jsonBytes({ ...readEmpire(df), now: time }) };
}
