//! Why a contract could not be read.

use crate::text::{grouped, span};
use std::time::Duration;

type Source = Box<dyn std::error::Error + Send + Sync>;

/// Why a contract could not be read from a node.
///
/// A node's URL often holds an API key. So these errors, and their sources, keep only the URL's host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NodeError {
    /// The node's URL is malformed, or has another scheme.
    #[error("a node's URL must start with http:// or https://, and name a host")]
    InvalidUrl,
    /// No reply came.
    #[error("the node at {host} could not be reached{}", through(proxy))]
    #[non_exhaustive]
    Unreachable {
        /// The node's host.
        host: String,
        /// The host of the system's proxy, if the connection went through one.
        proxy: Option<String>,
        /// What went wrong with the connection.
        source: Source,
    },
    /// The node's certificate is not trusted, or it does not speak TLS.
    #[error("no secure connection could be made to the node at {host}")]
    #[non_exhaustive]
    Tls {
        /// The node's host.
        host: String,
        /// What went wrong in the handshake.
        source: Source,
    },
    /// The node's rate limit lasts for more than a minute.
    #[error("the node at {host} has a rate limit that lasts too long to wait for{}", asked_wait(retry_after))]
    #[non_exhaustive]
    RateLimited {
        /// The node's host.
        host: String,
        /// How long the node last asked dfmap to wait, if it named a time.
        retry_after: Option<Duration>,
    },
    /// The node kept saying that it lacks a recent block, or that block's state.
    #[error("the node at {host} is behind its chain, and cannot read a recent block: {reason}")]
    #[non_exhaustive]
    Behind {
        /// The node's host.
        host: String,
        /// The node's last answer.
        reason: String,
    },
    /// A call to a contract that has code kept returning nothing, without reverting.
    #[error(
        "the node at {host} kept sending an empty reply to {call}: either it is behind its chain, or the \
         contract is not a Dark Forest game"
    )]
    #[non_exhaustive]
    EmptyReply {
        /// The node's host.
        host: String,
        /// The function.
        call: &'static str,
    },
    /// The node claims more planets than the limit, which is far above any real game's.
    #[error(
        "the node at {host} says that the game has {} {kind} planets, and the limit is {}",
        grouped(*count),
        grouped(*limit)
    )]
    #[non_exhaustive]
    TooManyPlanets {
        /// The node's host.
        host: String,
        /// `touched` or `revealed`.
        kind: &'static str,
        /// The number that the node claims. A number that does not fit is given as `u64::MAX`.
        count: u64,
        /// The most planets that dfmap reads.
        limit: u64,
    },
    /// The node kept failing, with an error that is usually temporary.
    #[error("the node at {host} kept failing: {reason}")]
    #[non_exhaustive]
    Unavailable {
        /// The node's host.
        host: String,
        /// The node's last answer.
        reason: String,
    },
    /// The node refused a call, and would do so again.
    #[error("the node at {host} refused the call: {reason}")]
    #[non_exhaustive]
    Refused {
        /// The node's host.
        host: String,
        /// The node's answer.
        reason: String,
    },
    /// The reply is not what the call returns.
    #[error("the node at {host} sent a malformed reply to {call}")]
    #[non_exhaustive]
    Malformed {
        /// The node's host.
        host: String,
        /// The JSON-RPC method or the contract's function.
        call: &'static str,
        /// Why the reply could not be decoded.
        source: Source,
    },
    /// The node's chain has no code at the address.
    #[error("there is no contract at {address}: it has no code on {host}")]
    #[non_exhaustive]
    NoContract {
        /// The node's host.
        host: String,
        /// The contract's address.
        address: String,
    },
    /// The contract lacks the function that every Dark Forest v0.6 game has.
    #[error("the contract at {address} is not a Dark Forest v0.6 game: it has no getSnarkConstants()")]
    #[non_exhaustive]
    NotAGame {
        /// The contract's address.
        address: String,
    },
    /// The contract is a lobby that has been created, but not yet given its settings.
    #[error("the game at {address} has not been set up yet: its PLANET_RARITY is 0")]
    #[non_exhaustive]
    NotSetUp {
        /// The contract's address.
        address: String,
    },
    /// The contract belongs to a fork, so the official rules would give a wrong map.
    #[error("the contract at {address} belongs to a fork, whose rules cannot be read from the chain: {sign}")]
    #[non_exhaustive]
    Fork {
        /// The contract's address.
        address: String,
        /// The evidence that the contract belongs to a fork.
        sign: String,
    },
    /// A call to one of the game's functions reverted.
    #[error("the contract at {address} reverted on {call}")]
    #[non_exhaustive]
    Reverted {
        /// The contract's address.
        address: String,
        /// The function.
        call: &'static str,
    },
}

fn through(proxy: &Option<String>) -> String {
    proxy.as_ref().map(|proxy| format!(" through the proxy at {proxy}")).unwrap_or_default()
}

fn asked_wait(retry_after: &Option<Duration>) -> String {
    retry_after
        .map(|wait| format!(": it asks dfmap to wait another {}", span(wait.as_secs_f64())))
        .unwrap_or_default()
}
