// Hands mined chunks to the game a few at a time, because the game does nothing else while it takes them in.

/** Each handover should keep the game busy for about this long. */
const HANDOVER_MILLISECONDS = 25;
/** If few chunks are waiting, they wait this long for more. */
const GATHERING_MILLISECONDS = 700;
/** The least and the most work in one handover. */
const [LEAST_WORK, MOST_WORK] = [50, 2000];
/** Hashing waits while more than this much work is in the queue. */
const MOST_WAITING_WORK = 4000;
const MOST_SEPARATE_REQUESTS = 5;

/** @type {(chunk: GameChunk) => number} The game's work to take in a chunk, counted in planets. */
const workOf = (chunk) => 2 + chunk.planetLocations.length;

/** @type {(milliseconds: number) => Promise<void>} */
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * `addNewChunk` asks the chain about each touched planet separately. `bulkAddNewChunks` asks once, but it also prints
 * two lines, which would soon push the game's own questions out of its terminal. So each is used where it does no harm.
 * @type {(chunks: GameChunk[]) => Promise<void>}
 */
async function addToGame(chunks) {
  const touchedIds = df.getGameObjects?.().touchedPlanetIds;
  const touched = chunks.flatMap((chunk) => chunk.planetLocations).filter(({ hash }) => touchedIds?.has(hash) ?? true);
  if (!df.addNewChunk || touched.length > MOST_SEPARATE_REQUESTS) return df.bulkAddNewChunks(chunks);
  for (const chunk of chunks) df.addNewChunk(chunk);
}

export class ChunkQueue {
  /** @param {(error: unknown) => void} failed Called if the game refuses some chunks. Those chunks stay in the queue. */
  constructor(failed) {
    this.failed = failed;
    /** @type {GameChunk[]} */
    this.chunks = [];
    this.waitingWork = 0;
    this.workAtOnce = 4 * LEAST_WORK;
    /** How many planets the game has been given. */
    this.planetsAdded = 0;
    this.isDraining = false;
    this.isClosed = false;
  }

  /** @type {(chunks: GameChunk[]) => void} */
  add(chunks) {
    this.chunks = this.chunks.concat(chunks);
    for (const chunk of chunks) this.waitingWork += workOf(chunk);
    this.drain();
  }

  async hasRoom() {
    while (this.isDraining && this.waitingWork > MOST_WAITING_WORK) await sleep(HANDOVER_MILLISECONDS);
  }

  async drain() {
    if (this.isDraining) return;
    this.isDraining = true;
    try {
      while (this.chunks.length > 0 && !this.isClosed) {
        const busy = await this.handOver();
        // The game gets at least as much time for itself as the handover took.
        await sleep(this.waitingWork >= this.workAtOnce ? Math.max(busy, 10) : GATHERING_MILLISECONDS);
      }
    } catch (error) {
      this.failed(error);
    }
    this.isDraining = false;
  }

  /** Returns the milliseconds for which the game was busy. */
  async handOver() {
    let [count, work] = [0, 0];
    while (count < this.chunks.length && work < this.workAtOnce) work += workOf(this.chunks[count++]);
    const chunks = this.chunks.slice(0, count);
    const start = performance.now();
    const adding = addToGame(chunks);
    const busy = performance.now() - start;
    await adding;

    this.chunks = this.chunks.slice(count);
    this.waitingWork -= work;
    for (const chunk of chunks) this.planetsAdded += chunk.planetLocations.length;
    const fitting = (work * HANDOVER_MILLISECONDS) / Math.max(busy, 1);
    this.workAtOnce = Math.max(LEAST_WORK, Math.min(MOST_WORK, 2 * this.workAtOnce, fitting));
    return busy;
  }
}
