//! Reading a world from a live contract: round 5's, or the later monorepo's. It only ever reads.
//!
//! `constants` and `planets` make calls through `contract`, which encodes them by `abi`. `node`
//! sends each over `transport`, and tries again if `reply` says that its failure may pass.

mod abi;
mod constants;
mod contract;
mod node;
mod node_url;
mod planets;
mod reply;
mod transport;

pub use node::{Node, Timing, Timing as Patience};

use crate::{Error, Monitor, config::Settings, world::Address};
use contract::Contract;
use std::sync::Arc;

/// Reads a contract's parameters, stat table and radius, and its touched and revealed planets, from
/// the Ethereum node at `node_url`.
pub fn read_contract(node_url: &str, address: &Address, monitor: &Monitor) -> Result<Settings, Error> {
    let _task = monitor.task("Reading the contract", "planet", None);
    read(&Node::new(node_url, Timing::default())?, address)
}

pub fn read(node: &Node, address: &Address) -> Result<Settings, Error> {
    let contract = Contract { node, address, block: node.latest_block()? };
    contract.check_exists()?;
    let (mut settings, layout) = constants::read(&contract)?;
    let world = settings.clone().into_world()?;
    settings.chain = Arc::new(planets::read(&contract, layout, &world)?);
    Ok(settings)
}
