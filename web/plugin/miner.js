// Mines with the explorer's scheduler and workers, and adds the confirmed chunks to the game.

/** @import { Aim } from "../generated/types.js" */
/** @import { Bytes } from "../runtime/core.js" */
/** @import { Connection } from "./connection.js" */
import { messageOf } from "../runtime/core.js";
import { Scan, workerCount } from "../runtime/scan.js";
import { counted } from "../viewer/dom.js";
import { ChunkQueue } from "./chunk-queue.js";
import { MapCopy } from "./map-copy.js";

/** A GPU finds planets faster than the game can bear, so mining pauses each time that it has added this many. */
const PLANETS_BETWEEN_PAUSES = 200_000;

export class Miner {
  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    this.queue = new ChunkQueue((error) => this.scan?.stopWith(`the game refused some chunks (${messageOf(error)})`));
    /** @type {Scan | null} */
    this.scan = null;
    /** @type {MapCopy | null} The scheduler's record of what the game has. */
    this.copy = null;
    this.worldVersion = "";
    /** @type {Aim | null} Where mining is about to start. */
    this.pendingAim = null;
    this.pauseAt = 0;
    /** Why mining could not start, or why it paused by itself. */
    this.notice = "";
  }

  get isRunning() {
    return this.pendingAim !== null || this.scan?.state === "running";
  }

  /** Whether more chunks are on their way to the game. */
  get isBusy() {
    return this.isRunning || !!this.scan?.isBusy || this.queue.isDraining;
  }

  get problems() {
    const stopped = this.scan?.problem && `Mining stopped: ${this.scan.problem}.`;
    return [this.notice, stopped ?? "", ...(this.scan?.warnings ?? [])].filter(Boolean);
  }

  /** @type {(aim: Aim) => Promise<void>} Starts mining, or turns it to another area. */
  async start(aim) {
    const isStarting = this.pendingAim !== null;
    this.pendingAim = aim;
    if (isStarting) return;
    this.notice = "";
    try {
      await this.connection.checkHash();
      const scan = await this.prepare();
      this.pauseAt = this.queue.planetsAdded + PLANETS_BETWEEN_PAUSES;
      this.queue.drain();
      if (this.pendingAim) scan.start(this.pendingAim);
    } catch (error) {
      this.notice = `Mining cannot start: ${messageOf(error)}.`;
    }
    this.pendingAim = null;
  }

  pause() {
    this.pendingAim = null;
    this.scan?.pause();
  }

  close() {
    this.pause();
    this.queue.isClosed = true;
  }

  /** Returns a scan that knows today's world, and everything that the game has mined. */
  async prepare() {
    const { connection } = this;
    if (!this.scan || !this.copy || this.copy.remote.end || this.worldVersion !== connection.worldVersion) {
      this.scan?.pause();
      for (const { remote } of this.scan?.workers.values() ?? []) remote.stop();
      this.copy?.remote.stop();
      this.worldVersion = connection.worldVersion;
      const source = await connection.source();
      const startWorker = () => connection.workers.start(source);
      const map = startWorker();
      /** @type {(piece: Bytes) => Promise<void>} */
      const found = async (piece) => this.take((await map.ask({ ask: "toGame" }, piece)).bytes);
      const hasRoom = () => this.queue.hasRoom();
      this.copy = new MapCopy(map, false);
      this.scan = new Scan({ map, startWorker, engine: "", workers: workerCount(), found, hasRoom, changed() {} });
    }
    const { scan } = this;
    await this.copy.update();
    return scan;
  }

  /** @type {(chunks: Bytes) => void} */
  take(chunks) {
    this.queue.add(JSON.parse(new TextDecoder().decode(chunks)));
    if (this.queue.planetsAdded < this.pauseAt || !this.isRunning) return;
    this.pause();
    const added = counted(PLANETS_BETWEEN_PAUSES, "planet");
    this.notice = `Mining paused after adding ${added}, because the game slows down as its map grows. You can go on.`;
  }
}
