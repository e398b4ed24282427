// The clock of the opening that is played on the map.

/** @import { Opening } from "./types.js" */
import { byId, onClick, setText } from "./dom.js";

/** An opening plays in this long. */
const PLAYING_MILLISECONDS = 20_000;

export class Playback {
  /** @param {() => void} changed Called after the user moves, stops or starts the clock. */
  constructor(changed) {
    this.slider = byId("time", HTMLInputElement);
    /** @type {Opening | null} */
    this.opening = null;
    /** @type {number | null} When the opening would have started, while it is playing. */
    this.playingSince = null;
    onClick("play", () => {
      const done = (this.time / Number(this.slider.max)) % 1 || 0;
      this.playingSince = this.isPlaying ? null : performance.now() - done * PLAYING_MILLISECONDS;
      changed();
    });
    this.slider.addEventListener("input", () => {
      this.playingSince = null;
      changed();
    });
  }

  get isPlaying() {
    return this.playingSince !== null;
  }

  /** In the game's seconds. */
  get time() {
    return this.slider.valueAsNumber;
  }

  /** @type {(opening: Opening | null) => void} The clock stays as it is. */
  setOpening(opening) {
    this.opening = opening;
    byId("timeline", HTMLElement).hidden = !opening;
    setText("outcome", opening?.outcome ?? "");
    if (opening) this.slider.max = `${opening.seconds}`;
    else this.playingSince = null;
  }

  /** @type {(time: number | null) => void} Stops at a time, or else plays from the start. */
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
    const twoDigits = (/** @type {number} */ count) => `${Math.floor(count) % 60}`.padStart(2, "0");
    const clock = `${Math.floor(time / 3600)}:${twoDigits(time / 60)}:${twoDigits(time)}`;
    setText("clock", `${clock}\n${opening.owned - stillToCapture + stillToAbandon} owned`);
    setText("play", this.isPlaying ? "Pause" : "Play");
  }
}
