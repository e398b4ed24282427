// Several tabs may have one universe open. Only one tab scans at a time, and the other tabs follow its scan.

/** @import { Bytes } from "../runtime/core.js" */

/**
 * Takes a lock, unless another tab holds it. Returns a function that releases the lock, or else null. A page that may
 * not use locks behaves as if it were the only tab.
 * @type {(name: string, mode: LockMode) => Promise<(() => void) | null>}
 */
const tryLock = (name, mode) =>
  new Promise((answer) => {
    /** @type {(lock: Lock | null) => Promise<void> | void} The lock is held until the promise is settled. */
    const hold = (lock) => (lock ? new Promise((release) => answer(release)) : answer(null));
    Promise.resolve()
      .then(() => navigator.locks.request(name, { mode, ifAvailable: true }, hold))
      .catch(() => answer(() => {}));
  });

/** @type {(universe: string, ownTabs: number) => Promise<boolean>} `ownTabs` is 1 if this tab has the universe open. */
export async function isOpenElsewhere(universe, ownTabs) {
  const { held = [] } = (await navigator.locks?.query().catch(() => null)) ?? {};
  return held.filter(({ name }) => name === `dfmap open ${universe}`).length > ownTabs;
}

export class Tabs {
  /**
   * @param {string} universe
   * @param {(pieces: Bytes) => void} received Called with the pieces that another tab has added to the map.
   */
  constructor(universe, received) {
    this.universe = universe;
    this.channel = new BroadcastChannel(`dfmap ${universe}`);
    this.channel.onmessage = ({ data }) => received(data);
    this.openLock = tryLock(`dfmap open ${universe}`, "shared");
    /** @type {(() => void) | null} */
    this.releaseScan = null;
  }

  /** @type {(pieces: Bytes) => void} */
  share(pieces) {
    this.channel.postMessage(pieces);
  }

  /** Returns false if another tab is scanning. */
  async startScanning() {
    const release = this.releaseScan ?? (await tryLock(`dfmap scan ${this.universe}`, "exclusive"));
    this.releaseScan ??= release;
    return this.releaseScan !== null;
  }

  stopScanning() {
    this.releaseScan?.();
    this.releaseScan = null;
  }

  async close() {
    this.stopScanning();
    this.channel.close();
    (await this.openLock)?.();
  }
}
