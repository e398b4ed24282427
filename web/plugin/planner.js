// Keeps a plan for the player's aim, and plans again whenever the game departs from that plan.
//
// A route or a race is first searched briefly, so that the player can start at once. A full search follows when there
// is time for it, and its plan is used if it is quicker.

/** @import { Coord } from "../generated/types.js" */
/** @import { Connection } from "./connection.js" */
import { messageOf } from "../runtime/core.js";
import { coordOf, empireNow, now } from "./client.js";
import { SOURCE_NAME } from "./connection.js";
import { Follower, knownVoyages } from "./follower.js";
import { MapCopy } from "./map-copy.js";
import { claimVictory } from "./transactions.js";

/** A player counts as late after this many times the pace. */
const LATE_PACES = 3;
const LATE_NOTE = "You were behind the plan";
/** A full search starts only if the next step is at least this many seconds away, or if no step has been sent yet. */
const SECONDS_FOR_FULL_SEARCH = 15;
/** The paces, in seconds, to which the measured time of the player's transactions is rounded up. */
const PACES = [10, 20, 30, 60, 120, 300, 600];
const MEASURED_TRANSACTIONS = 5;

/**
 * What the player wants: to take or reinforce the planet at `to`, or else to play for `goal`.
 * @typedef {{to: Coord | null, goal: string}} Aim
 */

const myPlaces = () => df.getMyPlanets().flatMap(({ location }) => (location ? [coordOf(location.coords) ?? []] : []));

export class Planner {
  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    /** @type {Aim | null} */
    this.aim = null;
    /** @type {Set<string>} The player's planets when the aim was chosen. No plan abandons them. */
    this.keptPlaces = new Set();
    /** @type {Follower | null} */
    this.follower = null;
    /** @type {{isOptional: boolean} | null} The search that is running. The plan stays usable during an optional search. */
    this.search = null;
    /** @type {{copy: MapCopy, worldVersion: string} | null} */
    this.worker = null;
    /** Why the plan no longer fits. No step can be sent until there is a new plan. */
    this.departure = "";
    /** Why the plan was last replaced, or why a late plan was kept. */
    this.note = "";
    /** Why there is no plan, or why the last transaction failed. */
    this.problem = "";
    /** @type {string[]} */
    this.warnings = [];
    this.needsFullSearch = false;
    this.hasSent = false;
    /** The player's delay, in seconds, at which to try another plan. */
    this.delayLimit = 0;
    /** @type {number[]} How many seconds the latest transactions took. */
    this.durations = [];
    /** @type {"unclaimed" | "claiming" | "claimed"} */
    this.victory = "unclaimed";
  }

  /** @type {(aim: Aim | null) => void} */
  setAim(aim) {
    this.cancelSearch();
    Object.assign(this, { aim, follower: null, departure: "", note: "", problem: "", warnings: [], hasSent: false });
    if (!aim) return;
    this.keptPlaces = new Set(myPlaces().map(String));
    this.plan("quick");
  }

  get canSend() {
    return !this.departure && !!this.follower?.isReady && !this.follower.isAchieved;
  }

  get canClaim() {
    const { follower } = this;
    const isRace = typeof follower?.plan.finish?.victoryPercent === "number";
    return isRace && this.victory === "unclaimed" && !!follower?.isAchieved && !df.getGameover?.();
  }

  /** Sends one transaction, if one is ready. Only a click may call this. */
  async sendOne() {
    if (this.canClaim) return this.claim();
    const { follower } = this;
    if (!follower || !this.canSend) return;
    this.cancelSearch();
    Object.assign(this, { hasSent: true, note: "", problem: "" });
    const start = now();
    try {
      await follower.sendStep();
      this.durations = [...this.durations, now() - start].slice(-MEASURED_TRANSACTIONS);
    } catch (error) {
      if (follower !== this.follower) return;
      this.problem = `The step failed: ${messageOf(error)}`;
      this.departure = "A step failed";
    }
  }

  async claim() {
    Object.assign(this, { victory: "claiming", problem: "" });
    try {
      await claimVictory();
      this.victory = "claimed";
    } catch (error) {
      Object.assign(this, { victory: "unclaimed", problem: `The claim failed: ${messageOf(error)}` });
    }
  }

  /** Compares the game with the plan, and starts a search if one is needed. */
  check() {
    const { follower } = this;
    if (!follower || follower.isAchieved) return follower && this.cancelSearch();
    this.departure ||= follower.findDeparture();
    if (this.departure && this.search?.isOptional) this.cancelSearch();
    if (this.search || !follower.isUpToDate) return;
    if (this.departure) return this.plan("quick");

    const patience = LATE_PACES * follower.plan.pace;
    const hasTime = !this.hasSent || !follower.step || follower.secondsUntil(follower.index) > SECONDS_FOR_FULL_SEARCH;
    if (this.needsFullSearch && hasTime) this.plan("full");
    else if (df.getPaused?.()) return;
    else if (!follower.step && now() > follower.end + patience) this.departure = "The plan did not reach its goal";
    else if (follower.step && follower.delay > this.delayLimit) {
      this.delayLimit = follower.delay + patience;
      if (follower.attacksAPlayer) this.departure = LATE_NOTE;
      // Pirates do not grow, so a step that is ready can still be taken during the search.
      else if (follower.isReady) this.plan("late");
      else if (-follower.secondsUntil(follower.index) > follower.lastDelay + patience)
        this.departure = "A step was overdue";
    }
  }

  cancelSearch() {
    if (this.search) this.worker?.copy.remote.stop();
    this.search = null;
  }

  /** The pace that the player's transactions need, if that is slower than the plan's pace. */
  get measuredPace() {
    const median = [...this.durations].sort((a, b) => a - b)[this.durations.length >> 1] ?? 0;
    const pace = PACES.find((pace) => pace >= median) ?? median;
    return pace > this.connection.description.usualPace ? Math.round(pace) : null;
  }

  /** @type {(other: Follower, isLate: boolean) => boolean} Whether `other` should replace a plan that is still usable. */
  isImprovedBy(other, isLate) {
    const { follower } = this;
    if (!follower || !other.plan.finish) return true;
    if (!isLate) return other.end < follower.end;
    // A late plan has used up its allowance for delays, and its countdowns have run out. So its whole delay counts,
    // and it stays only if it is clearly quicker.
    return other.end <= follower.plannedEnd + follower.delay + follower.plan.pace;
  }

  /** Returns a worker that has today's world and the game's whole map. */
  async updatedWorker() {
    const { worldVersion } = this.connection;
    if (!this.worker || this.worker.copy.remote.end || this.worker.worldVersion !== worldVersion) {
      const copy = new MapCopy(await this.connection.startWorker(), true);
      this.worker?.copy.remote.stop();
      this.worker = { copy, worldVersion };
    }
    return this.worker.copy.update();
  }

  /**
   * A "quick" search always replaces the plan. A "full" search is optional: it replaces the plan only with a better
   * plan. A "late" search is a full search for a player who has fallen behind.
   * @type {(kind: "quick" | "full" | "late") => Promise<void>}
   */
  async plan(kind) {
    if (!this.aim) return;
    const { to, goal } = this.aim;
    const isOptional = kind !== "quick";
    const isLate = kind === "late";
    const reason = isLate ? LATE_NOTE : this.departure;
    const search = { isOptional };
    this.search = search;
    try {
      const worker = await this.updatedWorker();
      if (this.search !== search) return;
      const [{ time, bytes }, voyages] = [empireNow(), knownVoyages()];
      const expendable = /** @type {Coord[]} */ (myPlaces().filter((at) => !this.keptPlaces.has(`${at}`)));
      await worker.ask({ ask: "openEmpire", name: SOURCE_NAME }, bytes);
      const query = { to, choices: { goal, pace: this.measuredPace }, isQuick: !isOptional, expendable };
      const { value: plan, warnings } = await worker.ask({ ask: "plan", query });
      if (this.search !== search) return;
      this.needsFullSearch = !isOptional && plan.finish !== null;
      const follower = new Follower(plan, time, voyages);
      if (!isOptional || this.isImprovedBy(follower, isLate)) {
        // The full search follows at once, and must not hide why the plan changed.
        const improved = isOptional ? this.note || "This plan is quicker than the last." : "";
        const note = reason ? `${reason}, so this plan is new.` : improved;
        Object.assign(this, { follower, warnings, departure: "", note, delayLimit: LATE_PACES * plan.pace });
      } else if (isLate) this.note = `${LATE_NOTE}, but no quicker plan was found.`;
    } catch (error) {
      if (this.search !== search) return;
      this.needsFullSearch = false;
      if (!isOptional) Object.assign(this, { follower: null, departure: "", problem: `No plan: ${messageOf(error)}` });
    }
    this.search = null;
  }
}
