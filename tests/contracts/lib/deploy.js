// Deploys the compiled contracts that the game's makers publish.
//
// A game is a "diamond": one address that passes each call on to a "facet", the contract that has that function.

import round5 from "@darkforest_eth/contracts/typechain/index.js";
import arena from "@dfdao/contracts/typechain/index.js";
import { utils } from "ethers";
import { Game } from "./game.js";

/** @import { Chain } from "./chain.js" */
/** @import { RaceSettings, Settings } from "./settings.js" */

/** In an order in which each library needs only earlier ones. */
const LIBRARIES = [
  "contracts/Verifier.sol:Verifier",
  "contracts/libraries/LibGameUtils.sol:LibGameUtils",
  "contracts/libraries/LibLazyUpdate.sol:LibLazyUpdate",
  "contracts/libraries/LibArtifactUtils.sol:LibArtifactUtils",
  "contracts/libraries/LibPlanet.sol:LibPlanet",
];
const COMMON_FACETS = [
  "DiamondLoupeFacet",
  "OwnershipFacet",
  "DFCoreFacet",
  "DFMoveFacet",
  "DFCaptureFacet",
  "DFArtifactFacet",
  "DFGetterFacet",
  "DFWhitelistFacet",
  "DFAdminFacet",
];
const ARENA_FACETS = [
  "DFArenaCoreFacet",
  "DFArenaGetterFacet",
  "DFArenaTournamentFacet",
  "DFSpaceshipConfigFacet",
  "DFStartFacet",
];
const ADD_FACET = 0;

/**
 * @param {Chain} chain
 * @param {Settings} settings
 */
export async function deployRound5(chain, settings) {
  const hasWhitelist = false;
  const facets = [...COMMON_FACETS, "DFLobbyFacet"];
  const address = await deployDiamond(chain, round5, facets, "DFInitialize", [hasWhitelist, "", settings]);
  await chain.confirm();
  return Game.round5(chain, address);
}

/**
 * @param {Chain} chain
 * @param {RaceSettings} settings
 */
export async function deployArena(chain, settings) {
  const access = { allowListEnabled: false, artifactBaseURI: "", allowedAddresses: [] };
  const facets = [...ARENA_FACETS, ...COMMON_FACETS];
  const address = await deployDiamond(chain, arena, facets, "DFArenaInitialize", [settings, access]);
  const [admin] = await chain.accounts();
  const calls = arena.DarkForest__factory.connect(address, chain.provider).populateTransaction;
  await chain.transact(admin, await calls.start());
  await chain.transact(admin, await calls.bulkCreateAndReveal(settings.INIT_PLANETS));
  await chain.confirm();
  return Game.arena(chain, address);
}

/**
 * @param {Chain} chain
 * @param {Record<string, any>} factories A package's compiled contracts, each under the name `NAME__factory`.
 * @param {string[]} facetNames If two facets have the same function, the earlier facet's is used.
 * @param {string} initializerName The contract whose `init` stores the settings.
 * @param {unknown[]} initArguments
 * @returns {Promise<string>} The diamond's address.
 */
async function deployDiamond(chain, factories, facetNames, initializerName, initArguments) {
  const [admin] = await chain.accounts();
  /** @type {Record<string, string>} */
  const libraries = {};
  /** @type {(name: string, ...parameters: unknown[]) => Promise<{ address: string, abi: utils.Interface }>} */
  const deploy = async (name, ...parameters) => {
    const factory = factories[`${name}__factory`];
    const abi = new utils.Interface(factory.abi);
    const bytecode = factory.linkBytecode?.(libraries) ?? factory.bytecode;
    const data = bytecode + abi.encodeDeploy(parameters).slice(2);
    return { address: (await chain.transact(admin, { data })).contractAddress, abi };
  };

  for (const fullName of LIBRARIES) libraries[fullName] = (await deploy(fullName.split(":")[1])).address;
  const cutter = await deploy("DiamondCutFacet");
  const diamond = await deploy("Diamond", admin, cutter.address);
  const initializer = await deploy(initializerName);

  const cuts = [];
  const added = new Set();
  for (const name of facetNames) {
    const { address, abi } = await deploy(name);
    const selectors = Object.keys(abi.functions).map((signature) => abi.getSighash(signature));
    const functionSelectors = selectors.filter((selector) => !added.has(selector));
    for (const selector of selectors) added.add(selector);
    cuts.push({ facetAddress: address, action: ADD_FACET, functionSelectors });
  }
  const init = initializer.abi.encodeFunctionData("init", initArguments);
  const data = cutter.abi.encodeFunctionData("diamondCut", [cuts, initializer.address, init]);
  await chain.transact(admin, { to: diamond.address, data });
  return diamond.address;
}
