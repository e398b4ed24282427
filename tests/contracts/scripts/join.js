// Joins the game that start.js runs, as a new player and with a real proof.
//
//     node scripts/join.js NODE_URL CONTRACT X,Y

import { Chain } from "../lib/chain.js";
import { Game } from "../lib/game.js";
import { Player } from "../lib/player.js";
import { runScript } from "./run-script.js";

await runScript(async ([url, address, ...place]) => {
  const [, x, y] = place.join(" ").match(/^\(?(-?\d+), ?(-?\d+)\)?$/) ?? [];
  if (!y) throw new Error("the arguments are NODE_URL CONTRACT X,Y, as start.js prints them");
  /** @type {import("../lib/universe.js").Coord} */
  const home = [Number(x), Number(y)];

  const game = await Game.round5(new Chain(url), address);
  const player = await Player.newcomer(game);
  await player.join(home);
  await game.chain.confirm();
  const { homePlanetId } = await game.contract.players(player.account);
  const id = homePlanetId.toBigInt().toString(16).padStart(64, "0");
  console.log(`${player.account} joined at (${x}, ${y}). The contract gives its home planet as ${id}.`);
});
