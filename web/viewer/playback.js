// The clock and the steps of the opening that is played on the map.

/** @import { Parts } from "./dom.js" */
/** @import { OpeningData } from "../generated/types.js" */
import { make, place } from "./dom.js";

/** A whole opening takes this long to play on the screen. */
const PLAYING_MILLISECONDS = 20_000;

/** @type {(seconds: number) => string} Such as `1:05:09`. */
export function clockText(seconds) {
  const twoDigits = (/** @type {number} */ count) => `${Math.floor(count) % 60}`.padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}

export class Playback {
  /**
   * @param {Parts} parts
   * @param {() => void} changed Called after the user moves, stops or starts the clock.
   */
  constructor(parts, changed) {
    this.parts = parts;
    this.slider = this.parts.byId("time", HTMLInputElement);
    /** @type {OpeningData | null} */
    this.opening = null;
    /**
     * While the opening plays: the moment at which it would have started, had it never paused.
     * @type {number | null}
     */
    this.playingSince = null;
    this.parts.onClick("play", () => {
      const done = (this.time / Number(this.slider.max)) % 1 || 0;
      this.playingSince = this.isPlaying ? null : performance.now() - done * PLAYING_MILLISECONDS;
      changed();
    });
    this.parts.on(this.slider, "input", () => {
      this.playingSince = null;
      changed();
    });
  }

  get isPlaying() {
    return this.playingSince !== null;
  }

  /** The time in the opening, in the game's seconds. */
  get time() {
    return this.slider.valueAsNumber;
  }

  /** @type {(opening: OpeningData | null) => void} Changes the opening, and leaves the clock where it is. */
  setOpening(opening) {
    this.opening = opening;
    this.parts.byId("timeline", HTMLElement).hidden = !opening;
    this.parts.setText("outcome", opening?.outcome ?? "");
    if (opening) this.slider.max = `${opening.seconds}`;
    else this.playingSince = null;
    const steps = (opening?.steps ?? []).map(({ time, at, instruction }) =>
      make("li", {}, make("b", {}, `${clockText(time)} ${place(at)}`), ` ${instruction}`),
    );
    this.parts.byId("steps", HTMLElement).replaceChildren(...steps);
    this.parts.byId("steps-section", HTMLElement).hidden = steps.length === 0;
  }

  /** @type {(time: number | null) => void} Pauses at `time`. Without a time, plays from the start. */
  start(time) {
    const isStill = time !== null || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.slider.valueAsNumber = isStill ? (time ?? Number(this.slider.max)) : 0;
    this.playingSince = isStill || !this.opening ? null : performance.now();
  }

  advance() {
    const { opening } = this;
    if (!opening) return;
    if (this.playingSince !== null) {
      this.slider.valueAsNumber = (opening.seconds * (performance.now() - this.playingSince)) / PLAYING_MILLISECONDS;
      if (this.time >= opening.seconds) this.playingSince = null;
    }
    const { time } = this;
    const stillToCapture = opening.moves.filter((move) => move.captures && move.arrives > time).length;
    const stillToAbandon = opening.moves.filter((move) => move.abandons && move.time > time).length;
    this.parts.setText("clock", `${clockText(time)}\n${opening.owned - stillToCapture + stillToAbandon} owned`);
    this.parts.setText("play", this.isPlaying ? "Pause" : "Play");
  }
}
