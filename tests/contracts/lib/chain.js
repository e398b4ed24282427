// A local Ethereum chain. Anvil runs it on loopback, signs for its own accounts, and mines a block per transaction.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { providers, utils } from "ethers";

const ANVIL = createRequire(import.meta.url).resolve("@foundry-rs/anvil/bin.mjs");
const GAS_LIMIT = 30_000_000;
/** dfmap reads a contract this many blocks before the latest. */
const BLOCKS_BEHIND = 3;
/** The first bytes of a revert's data when the rest is a message: the selector of `Error(string)`. */
const ERROR_SELECTOR = "0x08c379a0";

/** A transaction that was mined, and that the contract refused. */
export class Revert extends Error {
  /** @param {string} data What the contract returned. */
  constructor(data) {
    const hasMessage = data.startsWith(ERROR_SELECTOR);
    const reason = hasMessage ? utils.defaultAbiCoder.decode(["string"], utils.hexDataSlice(data, 4))[0] : data;
    super(`the transaction reverted: ${reason}`);
    /** @type {string} */
    this.reason = reason;
  }
}

export class Chain {
  /** @param {string} url The address of a running Anvil. */
  constructor(url) {
    this.url = url;
    // Calls that are made together go in one request.
    this.provider = new providers.JsonRpcBatchProvider(url);
    this.direct = new providers.StaticJsonRpcProvider(url);
  }

  /**
   * The first account deploys the games, and is their admin.
   * @returns {Promise<string[]>}
   */
  accounts() {
    return this.direct.listAccounts();
  }

  /** The time of the latest block, in Unix seconds. */
  async now() {
    return (await this.direct.getBlock("latest")).timestamp;
  }

  /**
   * Mines one transaction, and throws a `Revert` if the contract refuses it.
   * @param {string} from
   * @param {{ to?: string, data?: utils.BytesLike }} transaction
   * @param {number} [time] The time of its block, in Unix seconds. It may equal the time of the latest block.
   * @returns {Promise<{ contractAddress: string }>}
   */
  async transact(from, { to, data }, time) {
    if (time !== undefined) await this.direct.send("evm_setNextBlockTimestamp", [time]);
    const request = { from, to, data, gas: utils.hexValue(GAS_LIMIT) };
    const receipt = await this.direct.send("eth_sendTransactionSync", [request]);
    if (Number(receipt.status) === 1) return receipt;
    const [outermostCall] = await this.direct.send("trace_transaction", [receipt.transactionHash]);
    throw new Revert(outermostCall.result?.output ?? outermostCall.error);
  }

  /** Mines enough empty blocks for dfmap to see every transaction so far. */
  async confirm() {
    await this.direct.send("anvil_mine", [BLOCKS_BEHIND]);
  }
}

/**
 * Starts Anvil on a free port of 127.0.0.1.
 * @returns {Promise<{ chain: Chain, stop: () => Promise<void> }>}
 */
export async function startChain() {
  const flags = `--host 127.0.0.1 --port 0 --hardfork london --gas-limit ${GAS_LIMIT} --base-fee 0 --accounts 20`;
  const anvil = spawn(process.execPath, [ANVIL, ...flags.split(" ")], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(anvil, "close");
  process.once("exit", () => anvil.kill());
  const stop = async () => {
    anvil.kill();
    await closed;
  };

  for await (const line of createInterface({ input: anvil.stdout })) {
    const address = line.match(/^Listening on (\S+)/)?.[1];
    if (!address) continue;
    const chain = new Chain(`http://${address}`);
    // Anvil would stall if nothing read its log.
    setImmediate(() => anvil.stdout.resume());
    await chain.direct.send("anvil_setLoggingEnabled", [false]);
    return { chain, stop };
  }
  throw new Error("Anvil ended before it was ready");
}
