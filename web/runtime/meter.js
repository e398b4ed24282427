// Measures the rate of a scan from the batches that it finishes.

/** The rate is averaged over about this long. */
const WINDOW_MILLISECONDS = 8000;
/** Workers tend to finish their batches together, so a rate over less time than this would mislead. */
const LEAST_MILLISECONDS = 500;

/** @type {(rate: number) => string} */
export function rateText(rate) {
  const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
  return `${compact.format(rate)} hashes a second`;
}

export class Meter {
  constructor() {
    /** @type {{time: number, cells: number}[]} When each batch ended, and the cells hashed by then. */
    this.marks = [];
    /** @type {{rate: number, seconds: number} | null} The latest rate. It is kept during a pause. */
    this.reading = null;
    /** @type {{rate: number, seconds: number} | null} The latest rate, even if it was measured too briefly to show. */
    this.roughReading = null;
  }

  /** Starts measuring afresh, as is needed after a pause or when the workers change. */
  restart() {
    this.marks = [{ time: performance.now(), cells: 0 }];
  }

  /** @type {(cells: number) => void} */
  add(cells) {
    const { marks } = this;
    const latest = { time: performance.now(), cells: marks[marks.length - 1].cells + cells };
    marks.push(latest);
    while (latest.time - marks[1].time > WINDOW_MILLISECONDS) marks.shift();
    const milliseconds = Math.max(1, latest.time - marks[0].time);
    this.roughReading = { rate: (1000 * (latest.cells - marks[0].cells)) / milliseconds, seconds: milliseconds / 1000 };
    if (milliseconds >= LEAST_MILLISECONDS) this.reading = this.roughReading;
  }
}
