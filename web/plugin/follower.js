// Follows one plan in the running game: which step is next, and whether the game has departed from the plan.

/** @import { PlanData, Transaction } from "../generated/types.js" */
import { arrivalOf, now } from "./client.js";
import { send, whyNotReady } from "./transactions.js";

/**
 * After a transaction is mined, the client shows the old amounts for a moment. A move counts as shown once its voyage
 * appears, or else after the first of these times. Any other step counts as shown after the second. In seconds.
 */
const [VOYAGE_WAIT, OTHER_WAIT] = [10, 2];
/** A move that is made by hand counts as the next step if it delivers at least this share of the planned energy. */
const ENOUGH_BY_HAND = 0.9;
/** A plan is made for a player whose transactions take up to this many seconds. */
const ALLOWED_LATENESS = 10;

/** @type {(voyage: GameVoyage) => string} */
const nameOf = (voyage) =>
  `${[voyage.eventId, voyage.fromPlanet, voyage.toPlanet, voyage.arrivalTime ?? voyage.arrivalTick]}`;

/** @type {(voyage: GameVoyage, step?: Transaction) => boolean} */
const isVoyageOf = (voyage, step) =>
  voyage.fromPlanet === step?.planet && "to" in step.action && voyage.toPlanet === step.action.to;

/** @type {(id: string) => number} */
const ranksOf = (id) => df.getPlanetWithId(id)?.upgradeState?.reduce((sum, ranks) => sum + ranks, 0) ?? 0;

/** @type {(id: string) => string} Who defends a planet against the player, and how well. Empty if no other player does. */
function defenderOf(id) {
  const planet = df.getPlanetWithId(id);
  const isOthers = planet && planet.owner !== df.getAccount() && !/^0x0*$/.test(planet.owner);
  return isOthers ? `${planet.owner} ${planet.defense}` : "";
}

/** The names of all voyages that the client knows. */
export const knownVoyages = () => new Set(df.getAllVoyages().map(nameOf));

export class Follower {
  /**
   * @param {PlanData} plan
   * @param {number} start When the plan's clock starts.
   * @param {Set<string>} voyages The voyages that the plan knows of.
   */
  constructor(plan, start, voyages) {
    this.plan = plan;
    this.start = start;
    this.voyages = voyages;
    /** The position of the next step. */
    this.index = 0;
    this.isSending = false;
    /** @type {Transaction[]} The moves that were sent from here, and whose voyages have not appeared yet. */
    this.unseenMoves = [];
    /** Until this time the client may not show what the last step did. */
    this.outdatedUntil = 0;
    /** How many seconds after its time the last step was taken. */
    this.lastDelay = 0;
    const upgraded = plan.transactions.filter(({ action }) => action.is === "upgrade");
    /** The upgrade ranks that each planet should have by now. */
    this.ranks = new Map(upgraded.map(({ planet }) => [planet, ranksOf(planet)]));
    const destinations = plan.transactions.flatMap(({ action }) => (action.is === "move" ? [action.to] : []));
    /** The defender of each planet that the plan sends energy to, as the plan knows that defender. */
    this.defenders = new Map(destinations.map((planet) => [planet, defenderOf(planet)]));
  }

  /** @returns {Transaction | undefined} */
  get step() {
    return this.plan.transactions[this.index];
  }

  /** @type {(index: number) => number} The seconds until a step's time. Negative once that time has passed. */
  secondsUntil(index) {
    return this.start + this.plan.opening.steps[index].time - now();
  }

  /** Whether the plan still has to take another player's planet. Such a planet grows, so a late attack may fail. */
  get attacksAPlayer() {
    return [...this.defenders.keys()].some(defenderOf);
  }

  /** How many seconds the player is behind the plan. */
  get delay() {
    return this.step && !this.isSending ? Math.max(this.lastDelay, -this.secondsUntil(this.index)) : this.lastDelay;
  }

  /** When the plan would end if the player had never fallen behind. */
  get plannedEnd() {
    const { finish, opening } = this.plan;
    return this.start + (finish?.usualSeconds ?? opening.seconds);
  }

  /** When the plan is expected to end. */
  get end() {
    return this.plannedEnd + Math.max(0, this.delay - ALLOWED_LATENESS);
  }

  /** Whether the client shows the result of every transaction that the player has sent. */
  get isUpToDate() {
    return !this.isSending && now() >= this.outdatedUntil && !df.getUnconfirmedMoves?.().length;
  }

  /** Says what the next step is waiting for, apart from its time. Empty if it waits for nothing else. */
  get obstacle() {
    if (df.getPaused?.()) return "The game is paused";
    if (!this.isUpToDate) return "Waiting for your last transaction";
    return this.step ? whyNotReady(this.step, this.plan) : "Waiting for the voyages to arrive";
  }

  get isReady() {
    return !this.obstacle && this.secondsUntil(this.index) <= 0;
  }

  /** Whether a route has reached its goal, or a race can be claimed, or a plan for a score has no steps left. */
  get isAchieved() {
    const { finish } = this.plan;
    if (!finish) return !this.step;
    const share = (finish.victoryPercent ?? 0) / 100;
    const planets = finish.targets.map((id) => df.getPlanetWithId(id));
    const isHeld = planets.every(
      (planet) => planet?.owner === df.getAccount() && planet.energy >= share * planet.energyCap,
    );
    if (finish.victoryPercent !== null) return df.checkVictoryCondition?.() ?? isHeld;
    return finish.isReinforcement ? !this.step && now() >= this.end : isHeld;
  }

  /** Sends the next step, and waits until it is mined. */
  async sendStep() {
    const { step } = this;
    if (!step) return;
    const isMove = "to" in step.action;
    this.lastDelay = -this.secondsUntil(this.index);
    this.isSending = true;
    if (isMove) this.unseenMoves.push(step);
    if (step.action.is === "upgrade") this.ranks.set(step.planet, (this.ranks.get(step.planet) ?? 0) + 1);
    try {
      await send(step);
      this.index++;
      this.outdatedUntil = now() + (!isMove ? OTHER_WAIT : this.unseenMoves.includes(step) ? VOYAGE_WAIT : 0);
    } finally {
      this.isSending = false;
    }
  }

  /** Looks at what has happened since the last call. Returns why the plan no longer fits, or else an empty text. */
  findDeparture() {
    const voyages = df.getAllVoyages().filter((voyage) => !this.voyages.has(nameOf(voyage)));
    const reasons = voyages.map((voyage) => this.notice(voyage));
    const isUpgraded = [...this.ranks].some(([planet, ranks]) => ranksOf(planet) > ranks);
    if (isUpgraded) reasons.push("You upgraded a planet by hand");
    const hasNewDefender = [...this.defenders].some(([planet, known]) => !["", known].includes(defenderOf(planet)));
    if (hasNewDefender) reasons.push("Another player took or upgraded a planet of the plan");
    return reasons.find(Boolean) ?? "";
  }

  /** @type {(voyage: GameVoyage) => string} Returns why a new voyage spoils the plan, if it does. */
  notice(voyage) {
    const { step, plan } = this;
    this.voyages.add(nameOf(voyage));
    const sent = this.unseenMoves.findIndex((move) => isVoyageOf(voyage, move));
    if (sent >= 0) {
      this.unseenMoves.splice(sent, 1);
      if (this.unseenMoves.length === 0) this.outdatedUntil = 0;
      return "";
    }
    const isShipByHand = step?.action.is === "moveGearShip" && isVoyageOf(voyage, step);
    if (isShipByHand) return "You moved a ship by hand";
    if (voyage.player !== df.getAccount()) {
      const isUsed = (/** @type {Transaction} */ { planet, action }) =>
        planet === voyage.toPlanet || ("to" in action && action.to === voyage.toPlanet);
      const matters = voyage.energyArriving > 0 && arrivalOf(voyage) > this.start && plan.transactions.some(isUsed);
      return matters ? "Another player sent energy to a planet of the plan" : "";
    }
    const planned = step?.action.is === "move" ? step.action.arriving : Infinity;
    if (this.isSending || !isVoyageOf(voyage, step) || voyage.energyArriving < ENOUGH_BY_HAND * planned)
      return "You made a move by hand";
    this.lastDelay = Math.max(0, -this.secondsUntil(this.index++));
    return "";
  }
}
