// When one step of a plan is ready, and how it is sent. Only this file sends transactions.

/** @import { Action, PlanData, Transaction } from "../generated/types.js" */
import { withCommas } from "../viewer/dom.js";
import { arrivalOf, now, whyUnavailable } from "./client.js";

/** @type {Record<Action["is"], string>} The client's call for each kind of step. */
const CALL_OF = {
  move: "move",
  upgrade: "upgrade",
  withdraw: "withdrawSilver",
  takeJunk: "addJunk",
  moveGearShip: "move",
  prospect: "prospectPlanet",
  find: "findArtifact",
};
/** The gear ship's number among the types of artifact. Ares has more types, and so has another number. */
const GEAR_TYPES = [13, 20];

const gearShip = () =>
  df
    .getMyArtifacts?.()
    .find(({ artifactType, controller }) => GEAR_TYPES.includes(artifactType) && controller === df.getAccount())?.id;

/** @type {(step: Transaction) => string} Empty if this client can send the step. */
export const whyUnsendable = ({ action }) => whyUnavailable("Sending this step", [CALL_OF[action.is]]);

/** @type {(planet: string) => GameVoyage[]} */
const voyagesTo = (planet) =>
  df.getAllVoyages().filter((voyage) => voyage.toPlanet === planet && arrivalOf(voyage) > now());

/** @type {(step: Transaction, plan: PlanData) => string} Says what the step is waiting for. Empty if it is ready. */
export function whyNotReady({ planet: id, needsEnergy, needsSilver, action }, plan) {
  const planet = df.getPlanetWithId(id);
  const needsGearShip = action.is === "moveGearShip" || (action.is === "prospect" && action.needsGearShip);
  if (needsGearShip && !planet?.heldArtifactIds?.includes(gearShip() ?? ""))
    return "Waiting for the gear ship to arrive";
  // A ship may leave anyone's planet.
  if (action.is === "moveGearShip") return "";
  if (planet?.owner !== df.getAccount()) return "Waiting until the planet is yours";
  /** @type {(held: number, needed: number, what: string) => string} */
  const lack = (held, needed, what) =>
    `The planet holds ${withCommas(Math.floor(held))} of ${withCommas(needed)} ${what}`;
  if (planet.energy < needsEnergy) return lack(planet.energy, needsEnergy, "energy");
  if (planet.silver < needsSilver) return lack(planet.silver, needsSilver, "silver");
  if (action.is !== "move") return "";
  if (action.abandons && voyagesTo(id).length > 0) return "Waiting until no voyage is on its way to the planet";

  // Unless all voyages count together, the target's owner has one allowance, and all other players share another.
  const owner = df.getPlanetWithId(action.to)?.owner;
  const sharesAllowance = (/** @type {GameVoyage} */ { player }) =>
    plan.countsAllVoyages || (player === owner) === (planet.owner === owner);
  const isFull = voyagesTo(action.to).filter(sharesAllowance).length >= plan.mostVoyages;
  return isFull ? "Waiting until the target has room for another voyage" : "";
}

/** @type {(step: Transaction) => Promise<GameTransaction>} */
function submit({ planet: id, action }) {
  if (action.is === "upgrade") return df.upgrade(id, action.branch);
  if (action.is === "withdraw") return df.withdrawSilver(id, action.silver);
  if (action.is === "takeJunk") return df.addJunk(id);
  if (action.is === "prospect") return df.prospectPlanet(id);
  if (action.is === "find") return df.findArtifact(id);
  if (action.is === "moveGearShip") return df.move(id, action.to, 0, 0, gearShip());
  if (action.abandons) return df.move(id, action.to, 0, 0, undefined, true);
  const { energy = 0, silver = 0 } = df.getPlanetWithId(id) ?? {};
  const [sent, silverSent] = [energy * action.percent, silver * action.silverPercent].map((n) => Math.floor(n / 100));
  return df.move(id, action.to, sent, silverSent);
}

/** @type {(transaction: GameTransaction) => Promise<void>} Fails if the transaction is refused or reverts. */
async function mined({ submittedPromise, confirmedPromise }) {
  const [, receipt] = await Promise.all([submittedPromise, confirmedPromise]);
  if (Object(receipt).status === 0) throw new Error("the transaction reverted");
}

/** @type {(step: Transaction) => Promise<void>} Sends one step, and waits until it is mined. */
export const send = async (step) => mined(await submit(step));

export const claimVictory = async () => mined(await df.claimVictory());
