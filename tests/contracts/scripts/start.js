// Starts a local chain with a fresh round 5 game, for trying dfmap by hand. It runs until Ctrl-C.
//
//     node scripts/start.js [KEY=VALUE ...]
//
// Each KEY=VALUE replaces one of round 5's settings, as in WORLD_RADIUS_MIN=3000. The value is JSON.

import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { startChain } from "../lib/chain.js";
import { deployRound5 } from "../lib/deploy.js";
import { seedLine } from "../lib/seed.js";
import { round5Settings } from "../lib/settings.js";
import { runScript } from "./run-script.js";

await runScript(async (words) => {
  const changes = words.map((word) => {
    const [, key, value] = word.match(/^(\w+)=(.+)$/) ?? [];
    if (!key) throw new Error(`${word} is not KEY=VALUE, such as WORLD_RADIUS_MIN=3000`);
    return [key, JSON.parse(value)];
  });
  const settings = round5Settings(Object.fromEntries(changes));
  const { chain, stop } = await startChain();
  process.once("SIGINT", stop).once("SIGTERM", stop);
  const { address } = await deployRound5(chain, settings);

  console.log(`Round 5 is running until you press Ctrl-C. ${seedLine}

Contract: ${address}
Node:     ${chain.url}

To find homes:  dfmap explore ${address} --rpc ${chain.url}
To join at one: node ${relative(".", fileURLToPath(new URL("join.js", import.meta.url)))} ${chain.url} ${address} X,Y`);
});
