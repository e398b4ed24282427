// Choosing what to plan, and showing the plan: its next steps, the Send button, and its shapes on the game's map.

/** @import { Rect, Region, Shape } from "../generated/types.js" */
/** @import { Pen } from "../viewer/pen.js" */
/** @import { Follower } from "./follower.js" */
/** @import { Context } from "./section.js" */
import { make, place } from "../viewer/dom.js";
import { drawShapes } from "../viewer/shapes.js";
import { CALLS, coordOf, now, selectedPlanet, whyUnavailable } from "./client.js";
import { Planner } from "./planner.js";
import { countdown, listGoals, placeLink, RowList } from "./section.js";
import { whyUnsendable } from "./transactions.js";

const LISTED_STEPS = 4;
/** A plan for a score may run for hours, so only this many seconds of it are drawn. */
const DRAWN_SECONDS = 600;

/** @type {(region: Region) => Rect} */
function boundsOf(region) {
  if ("rect" in region) return region.rect;
  const { center, radius } = region.disc;
  return [center[0] - radius, center[1] - radius, center[0] + radius + 1, center[1] + radius + 1];
}

export class PlanSection {
  /** @param {Context} context */
  constructor(context) {
    this.context = context;
    const { parts, connection, miner } = context;
    const planner = new Planner(connection);
    this.planner = planner;
    this.steps = new RowList(parts.byId("steps", HTMLElement));
    /** Whether the miner is working on the area around the plan. */
    this.awaitsMining = false;
    const goal = parts.byId("plan-goal", HTMLSelectElement);
    listGoals(goal, connection.description);

    parts.onClick("plan-route", () => {
      const to = selectedPlanet()?.at;
      if (to) planner.setAim({ to, goal: goal.value });
    });
    parts.onClick("plan-for-goal", () => planner.setAim({ to: null, goal: goal.value }));
    parts.onClick("plan-stop", () => planner.setAim(null));
    parts.onClick("send", () => planner.sendOne().then(context.update));
    // A key that is held down would otherwise press the button again for each step.
    parts.on(parts.byId("send", HTMLButtonElement), "keydown", (event) => event.repeat && event.preventDefault());
    parts.onClick("plan-mine", () => {
      const region = planner.follower?.plan.stillToScan;
      if (region) miner.start({ view: boundsOf(region), choices: { goal: goal.value }, leaders: [] });
      this.awaitsMining = true;
    });
  }

  update() {
    const { planner } = this;
    const { parts, miner } = this.context;
    if (this.awaitsMining && !miner.isBusy) {
      this.awaitsMining = false;
      planner.departure ||= planner.follower ? "More of the map is mined" : "";
    }
    planner.check();
    const { aim, follower, search } = planner;

    const selected = selectedPlanet();
    parts.byId("plan-route", HTMLButtonElement).disabled = !selected;
    const verb = selected?.isMine ? "reinforce" : "take";
    parts.setText("plan-route", selected ? `Plan to ${verb} ${place(selected.at)}` : "Select a planet to plan a route");
    parts.byId("plan", HTMLElement).hidden = !aim;
    parts.byId("following", HTMLElement).hidden = !follower || (follower.isAchieved && !planner.canClaim);
    const searching = search?.isOptional ? "Looking for a quicker plan…" : `${planner.departure}. Planning again…`;
    parts.setText("plan-title", follower ? this.titleOf(follower) : search ? "Planning…" : "");
    parts.setText("plan-note", follower && (search || planner.departure) ? searching : planner.note);
    const unsendable = follower?.step ? whyUnsendable(follower.step) : "";
    parts.setParagraphs("plan-notices", [planner.problem, unsendable, ...planner.warnings].filter(Boolean));
    const canMine = !whyUnavailable("", CALLS.mining) && !this.awaitsMining;
    parts.byId("plan-unmined", HTMLElement).hidden = !follower?.plan.stillToScan || follower.isAchieved || !canMine;
    if (follower) this.showSteps(follower, !unsendable);
  }

  /** @type {(follower: Follower) => string} */
  titleOf({ plan, isAchieved, end }) {
    const { aim, victory } = this.planner;
    if (!plan.finish) return isAchieved ? "The plan has no more steps." : plan.opening.outcome;
    if (victory === "claimed") return "You won.";
    if (!aim?.to) return isAchieved ? "You can claim victory." : `Victory in ${countdown(end - now())}`;
    if (isAchieved) return `${place(aim.to)} is ${plan.finish.isReinforcement ? "reinforced" : "yours"}.`;
    return `${plan.finish.isReinforcement ? "Reinforces" : "Takes"} ${place(aim.to)} in ${countdown(end - now())}`;
  }

  /** @type {(follower: Follower, isSendable: boolean) => void} */
  showSteps(follower, isSendable) {
    const { planner } = this;
    const { parts } = this.context;
    const { index, plan, step, isSending } = follower;
    const { canClaim } = planner;
    const seconds = step ? follower.secondsUntil(index) : 0;
    const name = `step ${index + 1} of ${plan.transactions.length}`;
    const waiting = seconds > 0 ? `Send ${name} in ${countdown(seconds)}` : `Send ${name}`;
    parts.setText(
      "send",
      canClaim ? "Claim victory" : !step ? "All steps are sent" : isSending ? `Sending ${name}…` : waiting,
    );
    parts.byId("send", HTMLButtonElement).disabled = !canClaim && !(planner.canSend && isSendable);
    parts.setText("plan-waiting", canClaim || isSending || seconds > 0 ? "" : follower.obstacle);

    const steps = plan.opening.steps.map((step, position) => ({ ...step, position }));
    this.steps.show(
      canClaim ? [] : steps.slice(index, index + LISTED_STEPS),
      ({ position, at, instruction }) => {
        const text = make("div", {}, placeLink(at), ` ${instruction}`);
        return make("li", {}, make("span", { className: "number" }, `${position + 1}`), text, make("time", {}));
      },
      ({ position }) => follower.secondsUntil(position),
    );
  }

  /** @type {(pen: Pen) => void} */
  draw(pen) {
    const { follower } = this.planner;
    if (!follower) return;
    const { camera, connection } = this.context;
    const { plan, step, index } = follower;
    const time = now() - follower.start - follower.delay;
    const until = plan.finish ? Infinity : time + DRAWN_SECONDS;
    /** @type {(shape: Shape) => boolean} The game itself draws the voyages that are under way. */
    const isAhead = (shape) => {
      if (shape.is === "arrow") return (shape.step ?? 0) > index && shape.leaves < until;
      return shape.is === "line" ? shape.last > time : shape.is === "sights";
    };
    const groups = plan.opening.overlay.map((group) => ({ ...group, shapes: group.shapes.filter(isAhead) }));
    drawShapes(pen, camera, [...groups, ...connection.description.world.overlay]);
    if (!step) return;

    const from = camera.pointOf(plan.opening.steps[index].at);
    const to = "to" in step.action && coordOf(df.getPlanetWithId(step.action.to)?.location?.coords);
    if (to) pen.arrow(from, camera.pointOf(to), 8, pen.colours.text, 3);
    pen.badge([from[0] - 16, from[1] - 16], `${index + 1}`);
  }
}
