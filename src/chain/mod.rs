//! Reading a world from a live contract: round 5's, the later monorepo's, or an Arena lobby's. No transaction
//! is ever sent.
//!
//! `constants`, `planets` and `arena` call the contract through `contract`, which encodes the calls that
//! `abi` declares. `node` sends each call over `transport`. `reply` classifies the node's reply, and `node`
//! tries again after a temporary failure.

mod abi;
mod arena;
mod constants;
mod contract;
mod node;
mod node_url;
mod planets;
mod reply;
mod transport;

pub use node::{Node, Timing};

use crate::{
    game::{config::Settings, world::Address},
    report::{Error, Monitor, NodeError},
};
use abi::Layout;
use contract::Contract;
use std::{sync::Arc, time::Duration};

/// How many blocks before the latest block a contract is read. One URL often stands for several nodes, and
/// the node that reports the latest block may be ahead of the node that gets the next call.
const BLOCKS_BACK: u64 = 3;
/// How often a wait checks whether the job has been cancelled.
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);

/// Reads a contract's parameters, stat table and radius, and its touched and revealed planets, from
/// the Ethereum node at `node_url`.
pub fn read_contract(node_url: &str, address: &Address, monitor: &Monitor) -> Result<Settings, Error> {
    read(&Node::new(node_url, Timing::default())?.monitored_by(monitor.clone()), address)
}

/// Like [`read_contract`], but with a [`Node`] whose timeouts the caller has chosen.
pub fn read(node: &Node, address: &Address) -> Result<Settings, Error> {
    match read_at(node, address, BLOCKS_BACK) {
        Err(error) if may_differ_at_latest_block(&error) => read_at(node, address, 0),
        outcome => outcome,
    }
}

/// Whether reading at the latest block could avoid `error`. The game may have been deployed or set up in the
/// last few blocks, or the node may keep no older state.
fn may_differ_at_latest_block(error: &Error) -> bool {
    matches!(
        error,
        Error::Node(
            NodeError::NoContract { .. }
                | NodeError::NotAGame { .. }
                | NodeError::NotSetUp { .. }
                | NodeError::Reverted { .. }
                | NodeError::Behind { .. }
                | NodeError::EmptyReply { .. }
        )
    )
}

fn read_at(node: &Node, address: &Address, blocks_back: u64) -> Result<Settings, Error> {
    let task = node.monitor().task("Reading the contract", "call", None);
    let contract = Contract { node, address, block: node.latest_block()?.saturating_sub(blocks_back) };
    contract.check_exists()?;
    let (mut settings, layout) = constants::read(&contract)?;
    drop(task);
    let world = settings.clone().into_world()?;

    let (mut chain, reveals) = planets::read(&contract, layout)?;
    if layout == Layout::Arena {
        if blocks_back > 0 && reveals.is_empty() && world.params.manual_spawn {
            // A lobby's planets are placed in a later transaction than the transaction that sets its rules.
            return Err(NodeError::NotSetUp { address: address.to_string() }.into());
        }
        arena::add_planets(&contract, &mut settings, &mut chain, &reveals)?;
    } else {
        chain.revealed = planets::verify_all(&contract, &world, &reveals)?;
    }
    chain.revealed.sort();
    settings.chain = Arc::new(chain);
    Ok(settings)
}
