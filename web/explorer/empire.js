// Playing a round: the player's empire on the map, its threats, and the route to the planet that the player selects.
//
// The empire file holds the player's secret coordinates, so the browser never saves it.

/** @import { Coord, EmpireData, ThreatList } from "../generated/types.js" */
/** @import { Bytes } from "../runtime/core.js" */
/** @import { Remote } from "../runtime/remote.js" */
/** @import { Explorer } from "./explorer.js" */
import { messageOf } from "../runtime/core.js";
import { counted, isSamePlace, make, place } from "../viewer/dom.js";
import { clockText } from "../viewer/playback.js";
import { byId, offerLine, onClick, setParagraphs, setText } from "./page.js";

const LISTED_THREATS = 50;
const SCAN_ADVICE = 'Plans use only scanned planets. If this area is not scanned, press "Scan around it".';

export class Empire {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    /** @type {{name: string, bytes: Bytes, data: EmpireData} | null} */
    this.file = null;
    /** @type {Coord | null} The planet that the latest plan was asked for. */
    this.target = null;
    /** @type {Promise<Remote> | null} The worker that is planning. */
    this.worker = null;
    offerLine("empire-line", "copy-empire-line", explorer.setup.welcome.empireLine);
    onClick("add-empire", () => byId("file", HTMLInputElement).click());
    onClick("plan-goal", () => this.plan(null));
    onClick("scan-empire", () => this.file && explorer.startScan({ view: this.file.data.view }));
    explorer.viewer.addEventListener("change", () => this.followSelection());
  }

  /** @type {(name: string, bytes: Bytes) => Promise<string[]>} Returns the messages to show about the file. */
  async open(name, bytes) {
    const { map, viewer } = this.explorer;
    const { warnings } = await map.remote.ask({ ask: "openEmpire", name }, bytes);
    const { value: data } = await map.remote.ask({ ask: "describeEmpire" });
    /** @type {ThreatList} */
    const threats = await map.remote.ask({ ask: "threats" }).then(
      ({ value }) => value,
      (error) => ({ summary: `Threats are unknown: ${messageOf(error)}`, rows: [], overlay: [] }),
    );
    await map.update();
    if (viewer.isDestroyed) return [];
    this.file = { name, bytes, data };
    viewer.card.setLivePlanets(data.planets);
    viewer.setShapes([...data.overlay, ...threats.overlay]);
    viewer.flyTo(data.view);

    const time =
      data.savedAt && new Date(1000 * data.savedAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" });
    const clock = time ? ` All times count from ${time}, when the file was saved.` : "";
    setText("empire-summary", `You have ${counted(data.places.length, "planet")}.${clock}`);
    setText("threat-summary", threats.summary);
    byId("threats", HTMLElement).replaceChildren(
      ...threats.rows.slice(0, LISTED_THREATS).map((row) => this.threatRow(row)),
    );
    byId("empire-help", HTMLElement).hidden = true;
    byId("empire", HTMLElement).hidden = false;
    byId("empire-section", HTMLDetailsElement).open = true;
    byId("homes-section", HTMLDetailsElement).open = false;
    this.target = null;
    this.followSelection();
    return [`Read ${name}.`, ...warnings];
  }

  /** @type {(row: ThreatList["rows"][number]) => HTMLElement} */
  threatRow({ at, level, falls, seconds, cause }) {
    const verdict = seconds === null ? "holds" : `${falls ? "falls" : "could fall"} at ${clockText(seconds)}`;
    const parts = [make("span", {}, `${place(at)}, level ${level}`), make("b", {}, verdict), make("small", {}, cause)];
    return make("li", {}, make("button", { type: "button", onclick: () => this.explorer.viewer.visit(at) }, ...parts));
  }

  followSelection() {
    const { selected, scene } = this.explorer.viewer;
    const target = selected && scene.planets.at(selected) && selected;
    if (!this.file || isSamePlace(target, this.target)) return;
    this.target = target;
    if (target) this.plan(target);
  }

  /** @type {(to: Coord | null) => Promise<void>} Shows a quick plan, and then the plan of a full search. */
  async plan(to) {
    const { file, explorer } = this;
    if (!file) return;
    this.worker?.then((worker) => worker.stop()).catch(() => {});
    const starting = explorer.map.copy();
    this.worker = starting;
    /** @type {(status: string, notices?: string[]) => boolean} Returns false if the plan is no longer wanted. */
    const report = (status, notices = []) => {
      if (this.worker !== starting || explorer.viewer.isDestroyed) return false;
      setText("route-status", status);
      setParagraphs("route-notices", notices);
      byId("empire", HTMLElement).ariaBusy = `${status.endsWith("…")}`;
      return true;
    };
    report(to ? `Planning the route to ${place(to)}…` : "Planning…");
    const worker = await starting;
    try {
      await worker.ask({ ask: "openEmpire", name: file.name }, file.bytes);
      for (const isQuick of [true, false]) {
        const query = { to, choices: explorer.settings.choices, isQuick, expendable: [] };
        const { value: plan, warnings } = await worker.ask({ ask: "plan", query });
        const goesOn = isQuick && plan.finish !== null;
        const unscanned = plan.stillToScan ? ["Planets that are not yet scanned could give a better plan."] : [];
        if (
          !report(`${plan.opening.outcome}${goesOn ? " Looking for a quicker route…" : ""}`, [
            ...warnings,
            ...unscanned,
          ])
        )
          break;
        explorer.viewer.showPlan(plan.opening, isQuick);
        if (!goesOn) break;
      }
    } catch (error) {
      const advice = explorer.map.extent.share < 1 ? [SCAN_ADVICE] : [];
      if (report("", [`No plan: ${messageOf(error)}`, ...advice]))
        explorer.viewer.change(() => explorer.viewer.showHome(null, null));
    }
    worker.stop();
  }
}
